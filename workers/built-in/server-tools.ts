import { z } from "@hono/zod-openapi";
import { type Access, decideFor, mayUse } from "../access/index.ts";
import { offersTo } from "../calls/index.ts";
import { listServers, readServer, testAndWait } from "../connect/index.ts";
import { viewHealth } from "../health/index.ts";
import { ApiError } from "../platform/errors.ts";
import type { JsonObject } from "../platform/json.ts";
import { serverToManage } from "../servers/index.ts";
import type { Server } from "../servers/schemas.ts";
import { defineTool, pick } from "./define.ts";
import { isInBoundary, serverSeenBy, usableTools, withoutAddress } from "./sight.ts";

const OneServer = z.strictObject({ name: z.string().max(64).describe("The server's name") });
const LATEST_INCIDENTS = 10;

const list = defineTool({
  name: "list_servers",
  description:
    "List the MCP servers connected to Patchbay, with each one's status and how many of its tools you can use.",
  role: "reads",
  input: z.strictObject({}),
  async run({ env }, access) {
    const [{ page }, usable] = await Promise.all([listServers(env, access.member, {}), usableTools(env, access)]);
    return {
      servers: page.map((server) => ({ ...summarize(access, server), toolCount: usable.get(server.name)?.size ?? 0 })),
    };
  },
});

const inspect = defineTool({
  name: "get_server",
  description: "Inspect one MCP server: its status, last error, login, and the tools of it that you can use.",
  role: "reads",
  input: OneServer,
  async run({ env }, access, { name }) {
    const known = serverSeenBy(access, name);
    const server = await readServer(env, access.member, known.id);
    const [offer] = mayUse(access, known) ? await offersTo(env, access, "tools", known) : [];
    return {
      ...summarize(access, server),
      ...pick(server, ["protection", "effectiveApproval", "protocolVersion", "lastTestedAt", "ownerName"]),
      auth: server.auth.type,
      missingCredentials: server.missing,
      lastError: server.lastError && withoutAddress(known, server.lastError),
      tools: (offer?.entries ?? []).map((tool) => ({
        name: tool.name,
        needsApproval: decideFor(access, known, "tools", tool).verdict === "ask",
      })),
    };
  },
});

const test = defineTool({
  name: "test_server",
  description: "Test an MCP server's connection now, and store its status and tool list. For its owner and admins.",
  role: "changes",
  hints: { destructiveHint: false, idempotentHint: true, openWorldHint: true },
  input: OneServer,
  async run(runtime, access, { name }) {
    const server = serverSeenBy(access, name);
    if (!isInBoundary(access, server.id)) {
      throw new ApiError(403, "not_selected", "An agent can test only the servers that it has been given.");
    }
    await serverToManage(runtime.env, access.member, server.id);
    const outcome = await testAndWait(runtime, access.member, server.id);
    const cause = outcome.status === "failed" && { code: outcome.code, error: withoutAddress(server, outcome.error) };
    return { ...pick(outcome, ["status", "durationMs"]), ...cause };
  },
});

const health = defineTool({
  name: "get_health",
  description: "Read an MCP server's health: uptime over 30 days (0 to 1), its latest check, and recent outages.",
  role: "reads",
  input: OneServer,
  async run({ env }, access, { name }) {
    const server = serverSeenBy(access, name);
    const { intervalSeconds, uptime, checks, incidents } = await viewHealth(env, access.member, server.id);
    const latest = checks.at(-1);
    return {
      intervalSeconds,
      uptime,
      latestCheck: latest ? pick(latest, ["at", "isUp", "durationMs"]) : null,
      incidents: incidents.slice(0, LATEST_INCIDENTS).map((incident) => ({
        ...pick(incident, ["startedAt", "endedAt", "ending", "code"]),
        cause: withoutAddress(server, incident.cause),
      })),
    };
  },
});

export const serverTools = [list, inspect, test, health];

function summarize(access: Access, server: Server): JsonObject {
  return {
    ...pick(server, ["name", "type", "status", "lastErrorCode"]),
    login: server.login?.state,
    canUse: server.enabled && server.canUse && isInBoundary(access, server.id),
  };
}
