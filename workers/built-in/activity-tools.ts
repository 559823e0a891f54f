import { z } from "@hono/zod-openapi";
import { isAdmin } from "../accounts/index.ts";
import { listCalls, openLog } from "../activity/index.ts";
import { CallQuery } from "../activity/schemas.ts";
import { defineTool, pick } from "./define.ts";
import { usableTools } from "./sight.ts";

const SHOWN = ["at", "memberName", "agentName", "method", "outcome", "errorCode", "durationMs"] as const;

const list = defineTool({
  name: "list_activity",
  description:
    "List recent tool calls through Patchbay, newest first, without arguments or results. " +
    "Servers and tools that you cannot use have no name here. A page may be short and still have a nextCursor.",
  role: "reads",
  input: z.strictObject({
    ...CallQuery.pick({ server: true, outcome: true, cursor: true }).shape,
    limit: z.int().min(1).max(100).default(20),
  }),
  async run({ env }, access, query) {
    const { member, agent } = access;
    const log = await openLog(env, member.organizationId, isAdmin(member) ? undefined : member.id);
    const [{ page, nextCursor }, usable] = await Promise.all([listCalls(log, query), usableTools(env, access)]);
    const calls = page.map((call) => {
      const tools = usable.get(call.serverName ?? "");
      return {
        ...pick(call, SHOWN),
        serverName: tools ? call.serverName : null,
        toolName: tools?.has(call.toolName ?? "") ? call.toolName : null,
      };
    });
    // What happens beyond an agent's boundary is not its business, unless it tried that itself.
    const shown = calls.filter((call) => !agent || call.serverName !== null || call.agentName === agent.name);
    return { calls: shown, nextCursor };
  },
});

export const activityTools = [list];
