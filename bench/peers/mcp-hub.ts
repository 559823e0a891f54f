import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "../../cli/launcher/ports.ts";
import { eventually, LOOPBACK_ONLY, type Peer, stdioArguments } from "./peer.ts";
import { openSse } from "./sessions.ts";

/** It fetches its marketplace as it starts, unless its cache is fresh and holds at least one server. */
function fillMarketplace(home: string): void {
  const folder = join(home, ".local/share/mcp-hub/cache");
  const cache = { registry: { servers: [{ id: "none" }] }, lastFetchedAt: Date.now(), serverDocumentation: {} };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "registry.json"), JSON.stringify(cache));
}

export const mcpHub: Peer = {
  label: "mcp-hub",
  package: { registry: "npm", name: "mcp-hub", version: "4.2.1" },
  async start(installedIn, site, backend) {
    fillMarketplace(site.home);
    const config = join(site.home, "servers.json");
    const bench = backend.url ? { url: backend.url } : { command: process.execPath, args: stdioArguments(backend) };
    writeFileSync(config, JSON.stringify({ mcpServers: { bench } }));

    const port = await freePort();
    const program = join(installedIn, "node_modules/mcp-hub/dist/cli.js");
    const args = [LOOPBACK_ONLY, program, "--port", String(port), "--config", config];
    await site.serve(port, process.execPath, args, { NODE_ENV: "production" });
    await eventually(async () => {
      const { state } = (await (await fetch(`http://127.0.0.1:${port}/api/health`)).json()) as { state: string };
      if (state !== "ready") throw new Error(`Its state is ${state}.`);
    });
    const endpoint = { url: `http://127.0.0.1:${port}/mcp`, key: "" };
    return { endpoint, tool: "bench__echo", openSession: () => openSse(endpoint) };
  },
};
