import { created, type Json, type Patchbay } from "./patchbay.ts";
import { bareClient } from "./rpc.ts";

type Caller = Pick<Patchbay, "api">;

let made = 0;

/** Creates an agent, under a name of its own unless it is given one, and returns its record and its path. */
export async function addAgent({ api }: Caller, fields: object = {}): Promise<Json> {
  const record = created(await api("POST", "/api/agents", { name: `agent-${++made}`, system: "Help.", ...fields }));
  return { ...record, path: `/api/agents/${record.name}` };
}

/** Creates a team with a new lead, and returns its record and its path. */
export async function addTeam({ api }: Caller, memberAgentNames: string[] = [], fields: object = {}): Promise<Json> {
  const given = { name: `team-${++made}`, displayName: "A team", ...fields };
  const { team } = created(await api("POST", "/api/teams/with-members", { team: given, memberAgentNames }));
  return { ...team, path: `/api/teams/${team.name}` };
}

/** A new key of the caller's that is bound to the agent, as an endpoint, with a client that uses it. */
export async function keyOfAgent({ url }: Patchbay, { api }: Caller, agent: string, path = "/mcp") {
  const { key } = created(await api("POST", "/api/keys", { name: `${agent}'s key`, scopes: ["mcp"], agent }));
  const endpoint = { url: url + path, key };
  return { ...endpoint, client: bareClient("modern", endpoint) };
}
