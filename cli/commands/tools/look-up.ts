import { type Client, unwrap } from "../../client/api.ts";
import { CommandError, EXIT, notFoundError } from "../../client/errors.ts";
import { findServer, loginRequest, needsLogin } from "../servers/records.ts";
import { type Definition, searchTools } from "./gateway.ts";

/** `serverId` is null for one of Patchbay's own. `name` is the server's own name for it. */
export type Tool = Definition & { serverId: string | null; serverName: string };

/** Takes `<server>__<tool>`, or its full name. */
export async function findTool(api: Client, given: string): Promise<Tool> {
  const [, serverName, name] = /^(?:mcp__)?(.+?)__(.+)$/s.exec(given) ?? [];
  const missing = notFoundError(
    `There is no tool named "${given}".`,
    "A name has the form <server>__<tool>. Find it with `patchbay tools search <words>`.",
  );
  if (serverName === undefined || name === undefined) throw missing;

  if (serverName === "patchbay") {
    const [tool] = (await searchTools(`select:patchbay__${name}`, 1)).tools;
    if (tool === undefined) throw missing;
    return { ...tool, name, serverId: null, serverName };
  }
  const server = await findServer(api, serverName);
  const { id } = server;
  const { tools } = await unwrap(api.mcp.servers[":id"].catalog.$get({ param: { id } }));
  const tool =
    tools.find((each) => each.name === name) ?? tools.find((each) => [each.wireName, each.fullName].includes(given));
  if (tool !== undefined) return { ...tool, serverId: id, serverName };
  throw server.enabled && needsLogin(server)
    ? new CommandError(loginRequest(server), { exitCode: EXIT.waiting })
    : missing;
}
