import type { ReactNode } from "react";
import { AgentIcon } from "../../agents/agent-icon.tsx";
import { AgentLink } from "../../agents/agent-link.tsx";
import { checkerOf, listOf } from "../../agents/editor/tool-rules.ts";
import { type Agent, useAgents } from "../../agents/queries.ts";
import { count } from "../../lib/format.ts";
import { NameChips } from "../../ui/name-chips.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { Rows } from "../../ui/rows.tsx";
import type { Server } from "../queries.ts";
import { Answer } from "./answer.tsx";

function rulesOf(agent: Agent, serverName: string): { label: string; names: string[] } {
  const named = listOf(agent.allowedMcpTools, serverName)?.filter(checkerOf(agent, serverName));
  if (named) return { label: named.length > 0 ? "Only these tools" : "None of its tools", names: named };
  const disabled = listOf(agent.disabledMcpTools, serverName) ?? [];
  return { label: disabled.length > 0 ? "All tools but these, which are disabled" : "All tools", names: disabled };
}

function Agents({ serverName, agents }: { serverName: string; agents: Agent[] }): ReactNode {
  const users = agents.filter(({ externalMcpServers }) => externalMcpServers.includes(serverName));
  if (users.length === 0) return <Answer detail="An agent has a server only once it is given it.">None.</Answer>;
  return (
    <>
      <Answer detail="An agent gives no member a server that is not shared with them.">
        {count(users.length, "agent")}.
      </Answer>
      <Rows label="Agents" items={users}>
        {(agent) => {
          const rules = rulesOf(agent, serverName);
          return (
            <li key={agent.name} className="flex gap-3 px-3 py-2.5">
              <AgentIcon agent={agent} />
              <div className="flex min-w-0 flex-col items-start gap-0.5">
                <AgentLink name={agent.name}>{agent.displayName}</AgentLink>
                <p className="text-muted text-xs/4.5">{rules.label}</p>
                <NameChips {...rules} />
              </div>
            </li>
          );
        }}
      </Rows>
    </>
  );
}

export function AgentsReview({ server }: { server: Server }): ReactNode {
  return <QueryView query={useAgents()}>{(agents) => <Agents serverName={server.name} agents={agents} />}</QueryView>;
}
