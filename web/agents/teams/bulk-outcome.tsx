import { type ReactNode, useEffect, useRef } from "react";
import type { Skipped } from "../../../workers/agents/schemas.ts";
import { count, someOf } from "../../lib/format.ts";
import { DialogActions, DialogClose } from "../../ui/dialog.tsx";
import { Notice } from "../../ui/notice.tsx";
import type { Agent } from "../queries.ts";
import { titleOf } from "./roster.ts";

/** Where the API's message speaks of a field. */
const causes: Record<string, string> = {
  plan_mode_claude_only: "It uses plan mode, which needs Claude.",
  max_reasoning_opus_only: "It uses max reasoning, which needs a Claude Opus model.",
};

export function nameSome(agents: Agent[]): string {
  return someOf(agents.map(({ displayName }) => displayName));
}

type Props = {
  agents: Agent[];
  /** Such as "Moved". */
  verb: string;
  updated: string[];
  skipped: Skipped[];
  note?: string | false;
  /** A further button. */
  children?: ReactNode;
};

export function BulkOutcome({ agents, verb, updated, skipped, note, children }: Props): ReactNode {
  // The button that had the focus has gone.
  const outcome = useRef<HTMLDivElement>(null);
  useEffect(() => outcome.current?.focus(), []);
  return (
    <>
      <div ref={outcome} tabIndex={-1} className="flex flex-col gap-3 outline-none">
        {updated.length > 0 && (
          <Notice tone="good" title={`${verb} ${count(updated.length, "agent")}`}>
            {someOf(
              updated.map((name) => titleOf(agents, name)),
              12,
            )}
            . {note}
          </Notice>
        )}
        {skipped.length > 0 && (
          <Notice tone="warn" title={`Skipped ${count(skipped.length, "agent")}`}>
            <ul aria-label="Skipped" className="mt-1 flex flex-col gap-1.5">
              {skipped.map(({ name, code, message }) => (
                <li key={name}>
                  {titleOf(agents, name)}
                  <span className="block text-muted">{causes[code] ?? message}</span>
                </li>
              ))}
            </ul>
          </Notice>
        )}
      </div>
      <DialogActions>
        {children}
        <DialogClose>Done</DialogClose>
      </DialogActions>
    </>
  );
}
