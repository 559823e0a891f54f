import type { ReactNode } from "react";
import {
  SYSTEM_TOOL_NAMES,
  SYSTEM_TOOLS,
  systemToolsOf,
  unsupportedAmong,
  withoutTool,
} from "../../../workers/agents/system-tools.ts";
import { useIsAdmin } from "../../organization/roles.tsx";
import { CheckRow } from "./check-row.tsx";
import type { DraftProps } from "./draft.ts";
import { toggled } from "./tool-rules.ts";

type RowProps = { name: string; checked: boolean; onChecked(isOn: boolean): void; children: ReactNode };

function Row({ name, children, ...box }: RowProps): ReactNode {
  return (
    <CheckRow
      className="rounded-md border border-line-strong pr-3 hover:bg-hover/50 has-disabled:cursor-default has-disabled:bg-sunken"
      label={name}
      {...box}
    >
      <span className="min-w-0">
        <span className="block font-medium font-mono text-xs/5">{name}</span>
        <span className="block text-muted text-xs/4.5">{children}</span>
      </span>
    </CheckRow>
  );
}

/** `saved` may have groups and Claude's names, which show as the tools that they come to. */
export function SystemTools({ draft: { tools }, onEdit, saved }: DraftProps & { saved: string[] }): ReactNode {
  const granted = systemToolsOf(tools);
  return (
    <fieldset aria-label="System Tools" disabled={!useIsAdmin()} className="grid min-w-0 gap-2 sm:grid-cols-3">
      {SYSTEM_TOOL_NAMES.map((name) => (
        <Row
          key={name}
          name={name}
          checked={granted.includes(name)}
          onChecked={(isOn) => onEdit({ tools: isOn ? [...tools, name] : withoutTool(tools, name) })}
        >
          {SYSTEM_TOOLS[name].summary}
        </Row>
      ))}
      {unsupportedAmong(saved).map((name) => (
        <Row
          key={name}
          name={name}
          checked={tools.includes(name)}
          onChecked={(isOn) => onEdit({ tools: toggled(tools, [name], isOn) })}
        >
          <span className="text-warn">Unsupported: gives nothing</span>
        </Row>
      ))}
    </fieldset>
  );
}
