import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { cx } from "../../lib/cx.ts";
import { approximateTokens, count } from "../../lib/format.ts";
import { matches } from "../../lib/matches.ts";
import { displayName } from "../../servers/labels.ts";
import { lacksLogin, type Server, type ToolGroup, useServers } from "../../servers/queries.ts";
import { Badge } from "../../ui/badge.tsx";
import { IconButton } from "../../ui/button.tsx";
import { NoMatchLine } from "../../ui/empty-state.tsx";
import { FilterInput } from "../../ui/filter-input.tsx";
import { usePaged } from "../../ui/rows.tsx";
import { CheckRow } from "./check-row.tsx";
import { type Editing, ToolChecklist } from "./tool-checklist.tsx";
import { checkerOf, checkTools, modeOf, selectServer, switchMode, type ToolRules } from "./tool-rules.ts";

function tokensIn(tools: ToolGroup["tools"]): number {
  return tools.reduce((sum, { tokens }) => sum + tokens, 0);
}

function checkedTools(rules: ToolRules, { serverName, tools }: ToolGroup): ToolGroup["tools"] {
  const isOn = checkerOf(rules, serverName);
  return tools.filter(({ name }) => isOn(name));
}

/** The built-in group is never selected. It is off when it is limited to no tools, which holds for future ones too. */
function isSelected(rules: ToolRules, group: ToolGroup): boolean {
  if (!group.builtIn) return rules.externalMcpServers.includes(group.serverName);
  return modeOf(rules, group.serverName) === "except" || checkedTools(rules, group).length > 0;
}

function select({ rules, saved }: Editing, { builtIn, serverName, tools }: ToolGroup, isOn: boolean): ToolRules {
  if (!builtIn) return selectServer(rules, serverName, isOn);
  const listed = tools.map(({ name }) => name);
  const switched = switchMode(rules, saved, serverName, listed, isOn ? "except" : "only");
  const isOnAsSaved = checkerOf(saved, serverName);
  const wanted = listed.some(isOnAsSaved) ? listed.filter(isOnAsSaved) : listed;
  const checked = checkTools(switched, serverName, isOn ? wanted : listed, isOn);
  // What was narrow comes back narrow.
  const wasNarrow = modeOf(saved, serverName) === "only" && listed.some(isOnAsSaved);
  return isOn && wasNarrow ? switchMode(checked, saved, serverName, listed, "only") : checked;
}

/** `isNamed` if the filter finds the server itself, and so all its tools. */
type Match = {
  group: ToolGroup;
  server: Server | undefined;
  label: string;
  isNamed: boolean;
  matching: ToolGroup["tools"];
};

function matchOf(group: ToolGroup, server: Server | undefined, filter: string): Match {
  const { serverName, tools } = group;
  const label = server ? displayName(server) : serverName;
  const isNamed = matches(filter, serverName, label);
  const matching = isNamed ? tools : tools.filter((tool) => matches(filter, serverName, tool.name, tool.description));
  return { group, server, label, isNamed, matching };
}

type RowProps = Editing & { match: Match; isListed: boolean };

function ServerRow({ match: { group, server, label, isNamed, matching }, isListed, ...editing }: RowProps): ReactNode {
  const { builtIn, tools } = group;
  const [isUnfolded, setUnfolded] = useState(false);
  const isOn = isSelected(editing.rules, group);
  const canUnfold = isListed && (isOn || builtIn);
  const isOpen = canUnfold && (isUnfolded || !isNamed);
  const counted = isOn ? checkedTools(editing.rules, group) : tools;
  const amount = `${isOn ? `${counted.length} of ` : ""}${count(tools.length, "tool")}`;

  return (
    <li>
      <div className="flex items-center pr-1 hover:bg-hover/50">
        <CheckRow
          className="min-h-10 flex-1"
          label={label}
          checked={isOn}
          onChecked={(on) => {
            editing.onRules(select(editing, group, on));
            setUnfolded(on);
          }}
        >
          <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2">
            <span className="font-medium">{label}</span>
            {builtIn && <Badge>Built-in</Badge>}
            {!isListed && <Badge>Not shared with you</Badge>}
            {!group.enabled && <Badge>Disabled</Badge>}
            {server && lacksLogin(server) && <Badge tone="warn">Needs your login</Badge>}
            <span className="text-muted text-xs tabular-nums max-sm:w-full sm:ml-auto">
              {isListed ? `${amount} · ${approximateTokens(tokensIn(counted))}` : "Its rules are kept"}
              {!isNamed && ` · ${matching.length} matching`}
            </span>
          </span>
        </CheckRow>
        <IconButton
          icon={ChevronRight}
          label={`Choose tools of ${label}`}
          aria-expanded={isOpen}
          onClick={() => setUnfolded(!isUnfolded)}
          className={cx("ml-1 aria-expanded:*:rotate-90", !(canUnfold && isNamed) && "invisible")}
        />
      </div>
      {isOpen && <ToolChecklist group={group} matching={matching} {...editing} />}
    </li>
  );
}

export function McpAccess({ groups, ...editing }: Editing & { groups: ToolGroup[] }): ReactNode {
  const [filter, setFilter] = useState("");
  const servers = new Map(useServers().data?.map((server) => [server.name, server]));
  const unlisted: ToolGroup[] = editing.saved.externalMcpServers
    .filter((name) => !groups.some(({ serverName }) => serverName === name))
    .map((serverName) => ({ serverName, builtIn: false, enabled: true, tools: [] }));
  const checked = groups.flatMap((group) =>
    isSelected(editing.rules, group) ? checkedTools(editing.rules, group) : [],
  );
  // What it had when the form opened comes first, so that none of it is beyond the page, and no row moves at a click.
  const isFirst = ({ group }: Match): number => Number(group.builtIn || isSelected(editing.saved, group));
  const { shown, more } = usePaged(
    [...groups, ...unlisted]
      .map((group) => matchOf(group, servers.get(group.serverName), filter))
      .filter(({ isNamed, matching }) => isNamed || matching.length > 0)
      .toSorted((one, other) => isFirst(other) - isFirst(one)),
  );

  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <FilterInput label="Filter servers and tools" value={filter} onChange={setFilter} />
        <p role="status" className="text-muted tabular-nums">
          {count(checked.length, "tool")} in all, {approximateTokens(tokensIn(checked))}
        </p>
      </div>
      <ul aria-label="Servers" className="divide-y overflow-hidden rounded-md border border-line-strong empty:hidden">
        {shown.map((match) => (
          <ServerRow
            key={match.group.serverName}
            match={match}
            isListed={!unlisted.includes(match.group)}
            {...editing}
          />
        ))}
        {more && <li className="p-1">{more}</li>}
      </ul>
      {shown.length === 0 && (
        <div className="rounded-md border">
          <NoMatchLine filter={filter} onClear={() => setFilter("")} />
        </div>
      )}
      <p className="text-muted text-xs/4.5">
        {groups.length === 1 && "No server is shared with you yet. "}
        The tokens are what the definitions take of a model's context when all are loaded. A client that loads tools on
        demand starts with the pinned ones alone.
      </p>
    </>
  );
}
