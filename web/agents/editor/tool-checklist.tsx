import { Pin } from "lucide-react";
import type { ReactNode } from "react";
import { cx } from "../../lib/cx.ts";
import { approximateTokens, count } from "../../lib/format.ts";
import type { ToolGroup } from "../../servers/queries.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button, IconButton } from "../../ui/button.tsx";
import { Select } from "../../ui/field.tsx";
import { NameChips } from "../../ui/name-chips.tsx";
import { usePaged } from "../../ui/rows.tsx";
import { CheckRow } from "./check-row.tsx";
import {
  checkerOf,
  checkTools,
  listOf,
  type Mode,
  modeOf,
  pinTool,
  switchMode,
  type ToolRules,
  unlistedIn,
} from "./tool-rules.ts";

export type Editing = { rules: ToolRules; saved: ToolRules; onRules(rules: ToolRules): void };
type Tool = ToolGroup["tools"][number];

const effects: Record<Mode, string> = {
  except: "Any tool that is not listed here is on, new ones included, and so are prompts and resources.",
  only: "New tools stay off, and the agent gets no prompts or resources from here.",
};

type RowProps = { tool: Tool; isOn: boolean; isPinned: boolean; onCheck(on: boolean): void; onPin(): void };

function ToolRow({ tool, isOn, isPinned, onCheck, onPin }: RowProps): ReactNode {
  const isLoaded = isOn && (isPinned || tool.pinned);
  return (
    <li className="flex items-center pr-1 hover:bg-hover/50">
      <CheckRow className="flex-1" label={tool.name} checked={isOn} onChecked={onCheck}>
        <span className="min-w-0 flex-1">
          <span className="flex flex-wrap items-center gap-x-2">
            <span className={cx("font-medium font-mono text-xs/5", !isOn && "text-muted")}>{tool.name}</span>
            {tool.readOnly && <Badge>Read-only</Badge>}
            {isLoaded && <Badge>{tool.pinned ? "Pinned by the server" : "Pinned"}</Badge>}
          </span>
          <span title={tool.description.slice(0, 600)} className="line-clamp-2 sm:line-clamp-1 text-muted text-xs/4.5">
            {tool.description.slice(0, 200)}
          </span>
        </span>
        <span className="whitespace-nowrap pr-1 text-muted text-xs tabular-nums">{approximateTokens(tool.tokens)}</span>
      </CheckRow>
      <IconButton
        icon={Pin}
        label={`Pin ${tool.name}`}
        aria-pressed={isPinned}
        onClick={onPin}
        className={cx("aria-pressed:*:fill-current", (!isOn || (tool.pinned && !isPinned)) && "invisible")}
      />
    </li>
  );
}

/** One server's tools. `matching` are those that pass the filter, and the buttons act on them alone. */
export function ToolChecklist({
  group: { serverName, tools },
  matching,
  rules,
  saved,
  onRules,
}: Editing & { group: ToolGroup; matching: Tool[] }): ReactNode {
  const { shown, more } = usePaged(matching);
  const mode = modeOf(rules, serverName);
  const isOn = checkerOf(rules, serverName);
  const pinned = new Set(listOf(rules.pinnedMcpTools, serverName));
  const namesOf = (some: Tool[]): string[] => some.map(({ name }) => name);
  const listed = namesOf(tools);
  const unlisted = unlistedIn(mode === "only" ? rules.allowedMcpTools : rules.disabledMcpTools, serverName, listed);
  const check = (wanted: (tool: Tool) => boolean): void => {
    const cleared = checkTools(rules, serverName, namesOf(matching.filter((tool) => !wanted(tool))), false);
    onRules(checkTools(cleared, serverName, namesOf(matching.filter(wanted)), true));
  };

  return (
    <fieldset aria-label={`Tools of ${serverName}`} className="min-w-0 border-t bg-sunken">
      <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1.5 px-3 py-2">
        <Select
          aria-label={`Tools that it gets from ${serverName}`}
          value={mode}
          onValue={(to) => onRules(switchMode(rules, saved, serverName, listed, to as Mode))}
        >
          <option value="except">All but the unchecked</option>
          <option value="only">Only the checked</option>
        </Select>
        {matching.length > 0 && (
          <div className="-mr-2 flex flex-wrap items-center text-xs">
            <span className={cx("pr-1 text-muted", matching.length < tools.length && "max-sm:w-full")}>
              {matching.length < tools.length ? `Of the ${matching.length} shown, check:` : "Check:"}
            </span>
            <Button variant="ghost" onClick={() => check(() => true)}>
              All
            </Button>
            <Button variant="ghost" onClick={() => check(({ readOnly }) => readOnly)}>
              Read-only
            </Button>
            <Button variant="ghost" onClick={() => check(() => false)}>
              None
            </Button>
          </div>
        )}
        <p className="w-full text-muted text-xs/4.5">{effects[mode]}</p>
      </div>
      {matching.length > 0 && (
        <div className="relative max-h-80 overflow-y-auto border-t bg-raised">
          <ul className="divide-y">
            {shown.map((tool) => (
              <ToolRow
                key={tool.name}
                tool={tool}
                isOn={isOn(tool.name)}
                isPinned={pinned.has(tool.name)}
                onCheck={(on) => onRules(checkTools(rules, serverName, [tool.name], on))}
                onPin={() => onRules(pinTool(rules, serverName, tool.name, !pinned.has(tool.name)))}
              />
            ))}
          </ul>
          {more}
        </div>
      )}
      {unlisted.length > 0 && (
        <div className="flex flex-col gap-1 border-t px-3 py-2">
          <p className="text-muted text-xs/4.5">
            Kept {mode === "only" ? "on" : "off"}, though not offered to you now: {count(unlisted.length, "tool")}.
          </p>
          <NameChips label="Tools that are not listed" names={unlisted} />
        </div>
      )}
    </fieldset>
  );
}
