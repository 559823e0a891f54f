import type { ReactNode } from "react";
import { useIsAdmin } from "../organization/roles.tsx";
import { useServers, useToolGroups } from "../servers/queries.ts";
import { Filter, MemberFilter, type Option, TimeFilter } from "./filters.tsx";
import { outcomes } from "./labels.ts";
import { useFilters } from "./search.ts";

/** With more, a tool is chosen among those of one server. */
const MOST_TOOLS = 500;

function named(names: string[]): Option[] {
  return [...new Set(names)].sort().map((name) => ({ id: name, label: name }));
}

export function CallFilters(): ReactNode {
  const [{ server, tool, outcome }, filter] = useFilters();
  const { data: servers = [], isSuccess } = useServers();
  const isTooMany = !server && servers.reduce((sum, { toolCount }) => sum + (toolCount ?? 0), 0) > MOST_TOOLS;
  const all = useToolGroups(isSuccess && !isTooMany).data ?? [];
  const groups = isTooMany ? [] : all.filter(({ serverName }) => (server ?? serverName) === serverName);
  return (
    <div className="grid grid-cols-2 gap-2 lg:grid-cols-5">
      <Filter
        label="Server"
        all="All servers"
        options={named(servers.map(({ name }) => name))}
        value={server}
        onChange={(server) => filter({ server, tool: undefined })}
      />
      <Filter
        label="Tool"
        all={isTooMany ? "Tools: choose a server" : "All tools"}
        options={named(groups.flatMap(({ tools }) => tools.map(({ name }) => name)))}
        value={tool}
        onChange={(tool) => filter({ tool })}
      />
      <Filter
        label="Outcome"
        all="All outcomes"
        options={Object.entries(outcomes).map(([id, { label }]) => ({ id, label }))}
        value={outcome}
        onChange={(outcome) => filter({ outcome })}
      />
      {useIsAdmin() && <MemberFilter />}
      <TimeFilter />
    </div>
  );
}
