import { join } from "node:path";
import { freePort } from "../../cli/launcher/ports.ts";
import { LOOPBACK_ONLY, type Peer, stdioCommandLine } from "./peer.ts";
import { openSse, openStreamable } from "./sessions.ts";

/** It starts a process for each session, and without sessions one for each request. So all calls share a session. */
function over(label: string, flags: string[], path: string, open: typeof openSse): Peer {
  return {
    label,
    package: { registry: "npm", name: "supergateway", version: "4.0.0" },
    isStdioOnly: true,
    async start(installedIn, site, backend) {
      const port = await freePort();
      const program = join(installedIn, "node_modules/supergateway/dist/index.js");
      const args = ["--stdio", stdioCommandLine(backend), "--port", String(port), "--logLevel", "none", ...flags];
      await site.serve(port, process.execPath, [LOOPBACK_ONLY, program, ...args], { NODE_ENV: "production" });
      const endpoint = { url: `http://127.0.0.1:${port}${path}`, key: "" };
      return { endpoint, tool: "echo", openSession: () => open(endpoint), sharesSession: true };
    },
  };
}

export const supergateways = [
  over("supergateway over SSE", [], "/sse", openSse),
  over(
    "supergateway over Streamable HTTP",
    ["--outputTransport", "streamableHttp", "--stateful"],
    "/mcp",
    openStreamable,
  ),
];
