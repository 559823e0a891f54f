import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { indentJson } from "../approvals/argument-fields.ts";
import { spelled } from "../approvals/labels.ts";
import { duration } from "../lib/format.ts";
import { Status, type Tone } from "../ui/badge.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Fold } from "./fold.tsx";
import { Busy } from "./status-badge.tsx";
import type { Call } from "./story.ts";

/** More than a line holds. */
const GLIMPSE_LENGTH = 200;

const callStates: Record<Call["state"], { label: string; tone: Tone }> = {
  open: { label: "Running", tone: "neutral" },
  paused: { label: "Waiting", tone: "warn" },
  stopped: { label: "Stopped", tone: "neutral" },
  ok: { label: "OK", tone: "good" },
  error: { label: "Error", tone: "bad" },
  denied: { label: "Denied", tone: "warn" },
  unknown: { label: "Outcome unknown", tone: "warn" },
};

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

/** JSON is indented as text, so that no number is rounded and no key moves. */
function Payload({ title, text }: { title: string; text: string }): ReactNode {
  const json = isJson(text);
  return <CodeBlock title={title} text={json ? indentJson(text) : text} json={json} />;
}

export function CallRow({ call: { name, input, state, result } }: { call: Call }): ReactNode {
  const { label, tone } = callStates[state];
  const summary = (
    <>
      <span className="min-w-0 flex-1 truncate font-mono text-muted text-xs">
        <span className="font-medium text-ink">{spelled(name)}</span>{" "}
        <span className="max-sm:hidden">{spelled(input.slice(0, GLIMPSE_LENGTH))}</span>
      </span>
      <span className="flex shrink-0 items-center gap-3 text-muted text-xs tabular-nums">
        {result && <span className="max-sm:hidden">{duration(result.durationMs)}</span>}
        {state === "open" ? <Busy>{label}</Busy> : <Status tone={tone}>{label}</Status>}
      </span>
    </>
  );
  return (
    <Fold icon={Wrench} summary={summary}>
      <Payload title="Arguments" text={input} />
      {result && <Payload title="Result" text={result.text} />}
    </Fold>
  );
}
