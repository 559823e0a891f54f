import type { Command } from "commander";
import { apiClient, type Client, unwrap } from "../../client/api.ts";
import { usageError } from "../../client/errors.ts";
import type { JsonFlag } from "../../client/options.ts";
import { examples } from "../../client/program.ts";
import { type AddOptions, draftServer } from "./draft.ts";
import { reportSaved, save, withSettings } from "./saving.ts";

const EXAMPLES = examples(
  "servers add wiki https://wiki.example.com/mcp --auth oauth",
  "servers add crm https://crm.example.com/mcp --auth api-key < key.txt",
  "servers add notes --env NOTES_TOKEN -- npx -y @example/notes-mcp",
  "servers add linear --preset linear",
);

export function declareAdd(command: Command): void {
  command
    .description("Add a server, and test it")
    .usage("<name> [options] [<url> | -- <command> [arguments...]]")
    .argument("<name>", "the prefix of its tools")
    .argument("[target...]", "its URL, or the command that starts it on the runner")
    .option("--preset <name>", "a server of the catalog, in place of a target")
    .option("--method <id>", "the preset's way to authenticate");
  withSettings(command).addHelpText("after", EXAMPLES).action(add);
}

async function add(name: string, target: string[], options: AddOptions & JsonFlag): Promise<void> {
  const api = apiClient();
  if (options.preset) await requirePreset(api, options.preset);
  const draft = await draftServer(name, target, options);
  reportSaved("Added", await save(api, draft, options, (json) => unwrap(api.mcp.servers.$post({ json }))), options);
}

async function requirePreset(api: Client, wanted: string): Promise<void> {
  const names = (await unwrap(api.mcp.presets.$get())).map(({ name }) => name);
  if (!names.includes(wanted))
    throw usageError(`There is no preset named "${wanted}".`, `There are: ${names.join(", ")}.`);
}
