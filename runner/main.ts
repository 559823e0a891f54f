// The runner's entry. docs/settings.md has its settings.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { serveApi } from "./api.ts";
import { Mirrors } from "./git/mirrors.ts";
import { Host } from "./host/host.ts";
import { Installs } from "./installs/installs.ts";
import { Supervisor } from "./processes/supervisor.ts";
import { readSettings } from "./settings.ts";
import { sleepWhenUnused } from "./sleep.ts";
import { Tokens } from "./tokens.ts";
import { Workspaces } from "./workspaces/workspaces.ts";

async function main(): Promise<void> {
  const settings = readSettings(process.env);
  const host = await Host.open(settings);
  const mirrors = new Mirrors(host);
  const installs = new Installs(host, mirrors);
  const supervisor = new Supervisor(host, installs);
  const workspaces = new Workspaces(host, mirrors);
  const api = serveApi({ host, mirrors, installs, supervisor, workspaces }, new Tokens(settings));
  // The Worker closes idle connections. If this side did, a call could be lost on one that it was about to use.
  const server = createServer({ keepAliveTimeout: 0, requestTimeout: 0 }, api).listen(settings.port, settings.host);
  await once(server, "listening");

  const stop = (): void => {
    server.close();
    void supervisor.stopAll().finally(() => process.exit());
  };
  // `disconnect` says that the launcher has gone, however it went.
  for (const event of ["SIGINT", "SIGTERM", "SIGHUP", "disconnect"]) process.on(event, stop);
  if (process.connected === false) stop();
  if (settings.sleepSeconds) sleepWhenUnused(server, settings.sleepSeconds, stop);

  const { port } = server.address() as AddressInfo;
  if (process.send) process.send({ port });
  else console.log(`The runner is listening on port ${port}.`);
  if (host.confinementProblem) console.log(`Local servers are not confined. ${host.confinementProblem}`);
}

main().catch((error: Error) => {
  console.error(`The runner cannot start. ${error.message}`);
  process.exit(1);
});
