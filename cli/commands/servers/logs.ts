import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { apiClient, type Client, readPages, unwrap } from "../../client/api.ts";
import { type JsonFlag, limitOption } from "../../client/options.ts";
import { note, print, printJson } from "../../client/output.ts";
import { findServer, type Server } from "./records.ts";

type Options = JsonFlag & { follow?: boolean; calls?: boolean; limit: number };
type Line = { entry: object; text: string };

const POLL_MS = 1000;

export function declareLogs(command: Command): void {
  command
    .option("-f, --follow", "go on printing new lines; with --json, one object a line")
    .option("--calls", "for a stdio server, its calls in place of its output")
    .addOption(limitOption(100))
    .action(showLogs);
}

async function showLogs(name: string, { json, follow, calls, limit }: Options): Promise<void> {
  const api = apiClient();
  const server = await findServer(api, name);
  const read = server.type === "stdio" && !calls ? outputOf : callsOf;
  let lines = (await read(api, server, limit)).slice(-limit);
  if (json && !follow) return printJson(lines.map(({ entry }) => entry));
  if (lines.length === 0) note(`${server.name} has no ${read === outputOf ? "output" : "calls"} that you can see.`);

  let shown = new Set<string>();
  for (;;) {
    for (const { entry, text } of lines.filter(({ entry }) => !shown.has(JSON.stringify(entry)))) {
      print(json ? JSON.stringify(entry) : text);
    }
    if (!follow) return;
    shown = new Set(lines.map(({ entry }) => JSON.stringify(entry)));
    await sleep(POLL_MS);
    const latest = await read(api, server, Math.max(limit, 100));
    // What lies before the first line that was shown is older, not new.
    lines = latest.slice(
      Math.max(
        0,
        latest.findIndex(({ entry }) => shown.has(JSON.stringify(entry))),
      ),
    );
  }
}

async function outputOf(api: Client, { id }: Server): Promise<Line[]> {
  const { log } = await unwrap(api.mcp.servers[":id"].process.$get({ param: { id } }));
  return log.map((entry) => ({ entry, text: `${entry.at} ${entry.source.padEnd(7)} ${entry.text}` }));
}

async function callsOf(api: Client, { name }: Server, most: number): Promise<Line[]> {
  const calls = await readPages((cursor) => api.activity.$get({ query: { server: name, cursor } }), most);
  return calls.toReversed().map((entry) => ({
    entry,
    text: `${entry.at} ${entry.toolName} ${entry.outcome} (${entry.durationMs} ms)`,
  }));
}
