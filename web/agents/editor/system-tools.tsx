import type { ReactNode } from "react";
import { useIsAdmin } from "../../organization/roles.tsx";
import { CheckRow } from "./check-row.tsx";
import type { DraftProps } from "./draft.ts";
import { toggled } from "./tool-rules.ts";

const SYSTEM_TOOLS = new Map([
  ["filesystem", "Reads and writes files"],
  ["terminal", "Runs any command"],
  ["git", "Works with repositories"],
  ["web-search", "Searches the web"],
  ["web-fetch", "Fetches web pages"],
  ["database", "Queries databases"],
]);

/** `saved` may have other names, such as Claude's own `Read`, which are offered too. */
export function SystemTools({ draft, onEdit, saved }: DraftProps & { saved: string[] }): ReactNode {
  return (
    <fieldset aria-label="System Tools" disabled={!useIsAdmin()} className="grid min-w-0 gap-2 sm:grid-cols-3">
      {[...new Set([...SYSTEM_TOOLS.keys(), ...saved])].map((name) => (
        <CheckRow
          key={name}
          className="rounded-md border border-line-strong pr-3 hover:bg-hover/50 has-disabled:cursor-default has-disabled:bg-sunken"
          label={name}
          checked={draft.tools.includes(name)}
          onChecked={(isOn) => onEdit({ tools: toggled(draft.tools, [name], isOn) })}
        >
          <span className="min-w-0">
            <span className="block font-medium font-mono text-xs/5">{name}</span>
            <span className="block text-muted text-xs/4.5">{SYSTEM_TOOLS.get(name) ?? "Came with the agent"}</span>
          </span>
        </CheckRow>
      ))}
    </fieldset>
  );
}
