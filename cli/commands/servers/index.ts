import type { Command } from "commander";
import { withoutLookalikes } from "../../../workers/servers/secret-lookalikes.ts";
import { apiClient, unwrap } from "../../client/api.ts";
import { EXIT } from "../../client/errors.ts";
import { confirm } from "../../client/input.ts";
import { type JsonFlag, jsonOption } from "../../client/options.ts";
import { counted, print, printJson } from "../../client/output.ts";
import { examples } from "../../client/program.ts";
import { withProgress } from "../../client/progress.ts";
import { type Columns, printList } from "../../client/table.ts";
import { declareAdd } from "./add.ts";
import { declareEdit } from "./edit.ts";
import { declareLogs } from "./logs.ts";
import { findServer, listServers, loginRequest, type Server, settled, statusOf, targetOf } from "./records.ts";

const COLUMNS: Columns<Server> = {
  name: ({ name }) => name,
  type: ({ type }) => type,
  status: statusOf,
  tools: ({ toolCount }) => toolCount,
  target: (server) => targetOf(withoutLookalikes(server)),
};

export function declare(servers: Command): void {
  servers.addHelpText("after", examples("servers list", "servers add wiki https://wiki.example.com/mcp"));
  servers
    .command("list")
    .alias("ls")
    .description("List the servers that you can see")
    .addOption(jsonOption())
    .addHelpText("after", examples("servers list", "servers list --json"))
    .action(async ({ json }: JsonFlag) => {
      const empty = "There are no servers yet. Add one with `patchbay servers add` or `patchbay import`.";
      printList(await listServers(apiClient()), COLUMNS, { json, empty });
    });
  declareAdd(servers.command("add"));
  declareEdit(servers.command("edit"));

  const onOne = (name: string, description: string): Command =>
    servers
      .command(name)
      .description(description)
      .argument("<server>", "its name")
      .addOption(jsonOption())
      .addHelpText("after", examples(`servers ${name} wiki`));
  onOne("test", "Connect to a server, and list its tools afresh").action(test);
  onOne("enable", "Switch a server on").action((name, options) => toggle(name, true, options));
  onOne("disable", "Switch a server off, for everyone").action((name, options) => toggle(name, false, options));
  onOne("remove", "Delete a server, with its secrets and logins")
    .alias("rm")
    .option("-y, --yes", "do not ask first")
    .action(remove);
  declareLogs(onOne("logs", "Show a stdio server's output, or another server's latest calls"));
}

async function test(name: string, { json }: JsonFlag): Promise<void> {
  const api = apiClient();
  const server = await findServer(api, name);
  const run = api.mcp.servers[":id"].test.$post;
  const outcome = await withProgress(`Testing ${server.name}`, async (update) => {
    const first = await unwrap(run({ param: { id: server.id } }));
    if (first.status !== "starting") return first;
    await settled(api, { ...server, starting: true }, update);
    return unwrap(run({ param: { id: server.id } }));
  });
  const lacksLogin = outcome.status === "failed" && outcome.code === "needs_login";
  if (outcome.status === "starting" || lacksLogin) process.exitCode = EXIT.waiting;
  else if (outcome.status === "failed") process.exitCode = EXIT.failed;
  if (json) printJson(outcome);
  else if (lacksLogin) print(loginRequest(server), "yellow");
  else if (outcome.status === "failed") print(`${server.name} failed its test. ${outcome.error}`, "red");
  else if (outcome.status === "starting") print(outcome.message, "yellow");
  else print(`${server.name} is connected, with ${counted(outcome.toolCount, "tool")} (${outcome.durationMs} ms).`);
}

async function toggle(name: string, enabled: boolean, { json }: JsonFlag): Promise<void> {
  const api = apiClient();
  const { id } = await findServer(api, name);
  const server = await unwrap(api.mcp.servers[":id"].toggle.$patch({ param: { id }, json: { enabled } }));
  if (json) printJson(server);
  else print(`${server.name} is ${enabled ? "enabled" : "disabled"}.`);
}

async function remove(nameOrId: string, options: JsonFlag & { yes?: boolean }): Promise<void> {
  const api = apiClient();
  const { id, name } = await findServer(api, nameOrId);
  await confirm(`Delete ${name}, with its secrets and everyone's logins?`, options);
  await unwrap(api.mcp.servers[":id"].$delete({ param: { id } }));
  if (options.json) printJson({ id, name });
  else print(`Removed ${name}.`);
}
