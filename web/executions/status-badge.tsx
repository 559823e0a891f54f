import type { ReactNode } from "react";
import { Status, type Tone } from "../ui/badge.tsx";
import type { ExecutionSummary } from "./queries.ts";

export const statuses: Record<ExecutionSummary["status"], { label: string; tone: Tone }> = {
  queued: { label: "Queued", tone: "neutral" },
  running: { label: "Running", tone: "neutral" },
  waiting_for_input: { label: "Waiting", tone: "warn" },
  completed: { label: "Completed", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
  cancelled: { label: "Cancelled", tone: "neutral" },
};

/** Like `Status`, for what is under way. */
export function Busy({ children }: { children: ReactNode }): ReactNode {
  return (
    <span className="inline-flex items-center gap-2 whitespace-nowrap">
      <span className="ml-0.5 size-1.5 rounded-full bg-accent ring-3 ring-accent/20 motion-safe:animate-pulse" />
      {children}
    </span>
  );
}

export function StatusBadge({ status }: Pick<ExecutionSummary, "status">): ReactNode {
  const { label, tone } = statuses[status];
  return status === "running" ? <Busy>{label}</Busy> : <Status tone={tone}>{label}</Status>;
}
