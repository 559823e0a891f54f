import { getPath } from "hono/utils/url";
import { pruneClients } from "./clients/index.ts";
import { recordListing, tidyOperatorsRunner, wakeDueStartups } from "./connect/index.ts";
import { tendLogins } from "./credentials/index.ts";
import { isMcpPath, serveMcp } from "./gateway/index.ts";
import { type Env, runtimeOf } from "./platform/env.ts";
import { sweepBundles } from "./repositories/index.ts";
import { upstreamHooks } from "./upstream/index.ts";

export { CallRelay } from "./calls/index.ts";
export { ServerStartup } from "./connect/index.ts";
export { TokenVault } from "./credentials/index.ts";
export { Runner } from "./runner/index.ts";
export { UpstreamSession } from "./upstream/index.ts";

upstreamHooks.onListing = recordListing;

export default {
  async fetch(request: Request, env: Env, executionCtx: ExecutionContext): Promise<Response> {
    const pathname = getPath(request);
    if (isMcpPath(pathname)) return serveMcp(runtimeOf({ env, executionCtx }), request, pathname);
    // Loaded on first use, so that an isolate which only serves MCP never builds the API's schemas.
    const { app } = await import("./api.ts");
    return app.fetch(request, env, executionCtx);
  },

  async scheduled(_controller: ScheduledController, env: Env): Promise<void> {
    await Promise.all([
      tendLogins(env),
      pruneClients(env),
      wakeDueStartups(env),
      tidyOperatorsRunner(env),
      sweepBundles(env),
    ]);
  },
} satisfies ExportedHandler<Env>;
