import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { approximateTokens, count } from "../../lib/format.ts";
import { matches } from "../../lib/matches.ts";
import { ServerLink } from "../../servers/server-link.tsx";
import { Badge, Status, type Tone } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Select } from "../../ui/field.tsx";
import { FilterInput } from "../../ui/filter-input.tsx";
import { Rows } from "../../ui/rows.tsx";
import { listOf, type ToolRules } from "../editor/tool-rules.ts";
import type { AgentAccess, ServerAccess, ToolAccess } from "./access-queries.ts";

const verdicts: Record<ToolAccess["verdict"], { label: string; tone: Tone }> = {
  allow: { label: "Available", tone: "good" },
  ask: { label: "Needs approval", tone: "warn" },
  deny: { label: "Not available", tone: "neutral" },
};

const grid = "grid gap-x-4 lg:grid-cols-[minmax(0,2fr)_8.5rem_minmax(0,3fr)]";

type Row = { server: ServerAccess; tool: ToolAccess };

function ToolRow({ server, tool, isPinned }: Row & { isPinned: boolean }): ReactNode {
  const { label, tone } = verdicts[tool.verdict];
  return (
    <li className={`${grid} items-center gap-y-1 px-4 py-2 max-lg:grid-cols-[minmax(0,1fr)_auto]`}>
      <div className="min-w-0">
        <p className="flex flex-wrap items-center gap-x-2">
          <span className="font-medium font-mono">{tool.name}</span>
          {tool.readOnly && <Badge>Read-only</Badge>}
          {isPinned && tool.verdict !== "deny" && <Badge>Pinned</Badge>}
        </p>
        <p className="text-muted text-xs/4.5">
          {server.serverId ? <ServerLink id={server.serverId}>{server.serverName}</ServerLink> : server.serverName} ·{" "}
          {approximateTokens(tool.tokens)}
        </p>
      </div>
      <p className="max-lg:self-start">
        <Status tone={tone}>{label}</Status>
      </p>
      <p className="text-muted max-lg:col-span-2">{tool.explanation}</p>
    </li>
  );
}

type ToolFilter = { q?: string; server?: string; verdict?: string };
type Props = { access: AgentAccess; rules: ToolRules; filter: ToolFilter; onFilter(filter: ToolFilter): void };

/** Every tool that the member can see, with the rule that decides it. The agent's own servers come first. */
export function ToolVerdicts({ access, rules, filter, onFilter }: Props): ReactNode {
  const rank = ({ serverId, verdict }: ServerAccess): number => (verdict === "deny" ? 2 : serverId === null ? 1 : 0);
  const rows = access.servers
    .toSorted((one, other) => rank(one) - rank(other))
    .flatMap((server) => server.tools.map((tool) => ({ server, tool })));
  const offered = rows.filter(({ tool }) => tool.verdict !== "deny");
  const shown = rows.filter(
    ({ server: { serverName }, tool }) =>
      (filter.server || serverName) === serverName &&
      (filter.verdict || tool.verdict) === tool.verdict &&
      matches(filter.q, `mcp__${serverName}__${tool.name}`),
  );

  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <FilterInput label="Filter tools" value={filter.q} onChange={(q) => onFilter({ q })} />
        <div className="grid grid-cols-2 gap-2 max-sm:w-full sm:w-80">
          <Select aria-label="Server" value={filter.server ?? ""} onValue={(server) => onFilter({ server })}>
            <option value="">All servers</option>
            {access.servers.map(({ serverName }) => (
              <option key={serverName}>{serverName}</option>
            ))}
          </Select>
          <Select aria-label="Verdict" value={filter.verdict ?? ""} onValue={(verdict) => onFilter({ verdict })}>
            <option value="">Any verdict</option>
            {Object.entries(verdicts).map(([id, { label }]) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
          </Select>
        </div>
        <p className="flex-1 basis-56 text-muted lg:text-right">
          It offers you {offered.length} of {count(rows.length, "tool")},{" "}
          {approximateTokens(offered.reduce((sum, { tool }) => sum + tool.tokens, 0))}
        </p>
      </div>
      {shown.length > 0 ? (
        <Rows label="Tools" items={shown} columns={{ grid, titles: ["Tool", "Verdict", "Deciding rule"] }}>
          {({ server, tool }, index) => (
            // A server may list one name twice.
            <ToolRow
              key={`${index} ${tool.name}`}
              server={server}
              tool={tool}
              isPinned={listOf(rules.pinnedMcpTools, server.serverName)?.includes(tool.name) ?? false}
            />
          )}
        </Rows>
      ) : (
        <EmptyState
          icon={SearchX}
          title="No tools match"
          action={<Button onClick={() => onFilter({ q: "", server: "", verdict: "" })}>Clear filters</Button>}
        >
          A server that takes logins lists its tools once you have logged in.
        </EmptyState>
      )}
    </>
  );
}
