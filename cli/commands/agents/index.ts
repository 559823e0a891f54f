import type { Command } from "commander";
import { apiClient, type Client, type Reply, readPages } from "../../client/api.ts";
import { type JsonFlag, jsonOption } from "../../client/options.ts";
import { examples } from "../../client/program.ts";
import { type Columns, printList } from "../../client/table.ts";
import { declareBundles } from "./bundles.ts";
import { declareRuns } from "./runs.ts";

const COLUMNS: Columns<Reply<Client["agents"][":name"]["$get"]>> = {
  name: ({ name }) => name,
  team: ({ teamName }) => teamName,
  model: ({ provider, model }) => `${provider}/${model}`,
  description: ({ description }) => description,
};

export function declare(agents: Command): void {
  agents.addHelpText("after", examples("agents list", 'agents run researcher "What changed this week?"'));
  agents
    .command("list")
    .alias("ls")
    .description("List the organization's agents")
    .addOption(jsonOption())
    .addHelpText("after", examples("agents list", "agents list --json"))
    .action(async ({ json }: JsonFlag) => {
      const api = apiClient();
      const found = await readPages((cursor) => api.agents.$get({ query: { cursor } }));
      printList(found, COLUMNS, { json, empty: "There are no agents. Add some with `patchbay agents import`." });
    });
  declareBundles(agents);
  declareRuns(agents);
}
