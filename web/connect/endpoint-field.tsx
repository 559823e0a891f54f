import type { ReactNode } from "react";
import type { Agent } from "../agents/queries.ts";
import { displayName } from "../servers/labels.ts";
import type { Server } from "../servers/queries.ts";
import { SelectField } from "../ui/field.tsx";

/** With neither, it is the endpoint of all servers. */
export type Choice = { server?: Server; agent?: Agent };

type Props = Choice & {
  servers: Server[];
  agents: Agent[];
  onChoose(names: { server: string | undefined; agent: string | undefined }): void;
};

/** What follows `/mcp`. */
export function pathOf({ server, agent }: Choice): string {
  if (agent) return `/agents/${agent.name}`;
  return server ? `/servers/${server.name}` : "";
}

function hintFor({ server, agent, servers }: Props): string | undefined {
  if (agent?.externalMcpServers.length === 0) return "This agent has been given no servers yet.";
  if (agent) return "The client gets those of this agent's tools that you may use yourself.";
  if (servers.length === 0) return "There are no servers yet. Clients get their tools as you add them.";
  return server && !server.enabled ? "This server is disabled, so clients cannot use it." : undefined;
}

export function EndpointField(props: Props): ReactNode {
  const { servers, agents, onChoose } = props;
  const usable = servers.filter(({ canUse }) => canUse);
  const choose = (path: string): void => {
    const [, kind, name] = path.split("/");
    onChoose({ server: kind === "servers" ? name : undefined, agent: kind === "agents" ? name : undefined });
  };
  return (
    <SelectField label="Tools" value={pathOf(props)} onValue={choose} hint={hintFor(props)}>
      <option value="">All servers</option>
      {usable.length > 0 && (
        <optgroup label="One server">
          {usable.map((server) => (
            <option key={server.id} value={pathOf({ server })}>
              Only {displayName(server)}
            </option>
          ))}
        </optgroup>
      )}
      <optgroup label="An agent's tools">
        {agents.map((agent) => (
          <option key={agent.id} value={pathOf({ agent })}>
            As {agent.displayName}
          </option>
        ))}
      </optgroup>
    </SelectField>
  );
}
