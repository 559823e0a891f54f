import type { Command } from "commander";
import { limits } from "../../../workers/platform/limits.ts";
import { apiClient, unwrap } from "../../client/api.ts";
import { notFoundError } from "../../client/errors.ts";
import { type JsonFlag, jsonOption, limitOption } from "../../client/options.ts";
import { print, printJson } from "../../client/output.ts";
import { examples } from "../../client/program.ts";
import { type Columns, printList } from "../../client/table.ts";
import { declareCall } from "./call.ts";
import { searchTools } from "./gateway.ts";
import { findTool } from "./look-up.ts";

const COLUMNS: Columns<{ name: string; description?: string }> = {
  name: ({ name }) => name,
  description: ({ description }) => description,
};

export function declare(tools: Command): void {
  tools.addHelpText("after", examples("tools search create issue", "tools call wiki__search query=holidays"));
  tools
    .command("list")
    .alias("ls")
    .description("List the tools that you can call")
    .argument("[server]", "only this server's")
    .addOption(jsonOption())
    .addHelpText("after", examples("tools list", "tools list wiki --json"))
    .action(list);
  tools
    .command("search")
    .description("Find tools by keywords, best first")
    .argument("<words...>")
    .addOption(limitOption(10, limits.searchResults))
    .addOption(jsonOption())
    .addHelpText("after", examples("tools search create issue", "tools search +github review"))
    .action(search);
  tools
    .command("view")
    .description("Show a tool's description and arguments")
    .argument("<tool>", "<server>__<tool>")
    .addOption(jsonOption())
    .addHelpText("after", examples("tools view wiki__search"))
    .action(view);
  declareCall(tools.command("call"));
}

async function list(only: string | undefined, { json }: JsonFlag): Promise<void> {
  const all = await unwrap(apiClient().mcp.tools.$get());
  const groups = all.filter(({ serverName }) => serverName === (only ?? serverName));
  if (groups.length === 0) {
    const hint = `Yours are: ${all.map(({ serverName }) => serverName).join(", ")}.`;
    throw notFoundError(`You can use no server named "${only}".`, hint);
  }
  const found = groups.flatMap(({ serverName, tools }) =>
    tools.map((tool) => ({ ...tool, name: `${serverName}__${tool.name}`, serverName })),
  );
  printList(found, COLUMNS, { json, empty: "There are no tools. `patchbay servers list` shows each server's state." });
}

async function search(words: string[], { json, limit }: JsonFlag & { limit: number }): Promise<void> {
  const { tools, names } = await searchTools(words.join(" "), limit);
  printList(names?.map((name) => ({ name })) ?? tools, COLUMNS, { json, empty: "No tool matches. Try other words." });
}

async function view(name: string, { json }: JsonFlag): Promise<void> {
  const tool = await findTool(apiClient(), name);
  if (json) return printJson(tool);
  print(`${tool.serverName}__${tool.name}`, "bold");
  print(`${tool.description}\n`.trimStart());
  printJson(tool.inputSchema);
}
