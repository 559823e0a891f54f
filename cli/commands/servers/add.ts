import { type Command, Option } from "commander";
import { apiClient, type Client, Refusal, unwrap } from "../../client/api.ts";
import { EXIT, usageError } from "../../client/errors.ts";
import { type JsonFlag, jsonOption, repeated } from "../../client/options.ts";
import { note, print, printJson } from "../../client/output.ts";
import { examples } from "../../client/program.ts";
import { withProgress } from "../../client/progress.ts";
import { type AddOptions, AUTH_TYPES, draftServer, type NewServer, secretsFor } from "./draft.ts";
import { type Server, settled, stateOf } from "./records.ts";

const SECRETS = `
Secrets come from hidden prompts, or from standard input: a single one as it is, and several as a
JSON object by name. Put \${NAME} in an argument or a header to have a secret placed there.`;

const EXAMPLES = examples(
  "servers add wiki https://wiki.example.com/mcp --auth oauth",
  "servers add crm https://crm.example.com/mcp --auth api-key < key.txt",
  "servers add notes --env NOTES_TOKEN -- npx -y @example/notes-mcp",
  "servers add linear --preset linear",
);

export function declareAdd(command: Command): void {
  const choice = (flags: string, description: string, choices: string[]): Option =>
    new Option(flags, description).choices(choices);
  command
    .description("Add a server, and test it")
    .usage("<name> [options] [<url> | -- <command> [arguments...]]")
    .argument("<name>", "the prefix of its tools")
    .argument("[target...]", "its URL, or the command that starts it on the runner")
    .option("--preset <name>", "a server of the catalog, in place of a target")
    .option("--method <id>", "the preset's way to authenticate")
    .option("--sse", "the URL speaks the old SSE transport")
    .addOption(choice("--auth <type>", "how callers authenticate", Object.keys(AUTH_TYPES)))
    .option("-H, --header <name[: value]>", "a header; with no value, a secret one", repeated)
    .option("-e, --env <NAME[=value]>", "a variable; with no value, a secret one", repeated)
    .option("--mount <path[:ro]>", "a folder of the runner that the process may see", repeated)
    .addOption(choice("--approval <rule>", "which calls wait for approval", ["auto", "writes", "manual"]))
    .option("--secure", "vouch for it, so that by default its calls do not wait")
    .option("--private", "share it with nobody")
    .option("--input <file>", "further fields of the API's record, as JSON (- for standard input)")
    .addOption(jsonOption())
    .addHelpText("after", `${SECRETS}\n${EXAMPLES}`)
    .action(add);
}

async function add(name: string, target: string[], options: AddOptions & JsonFlag): Promise<void> {
  const api = apiClient();
  if (options.preset) await requirePreset(api, options.preset);
  const server = await create(api, await draftServer(name, target, options), options);
  if (server.status === "failed") process.exitCode = EXIT.failed;
  if (options.json) return printJson(server);
  print(`Added ${server.name}.\n${stateOf(server)}`);
  for (const { message } of server.warnings) note(message, "yellow");
  if (server.status === "failed") {
    note(`Once that is mended, run \`patchbay servers test ${server.name}\`.`);
    note("To change its settings, edit it in the dashboard, or remove it and add it again.");
  } else if (server.effectiveApproval === "manual") note("Each call of its tools will wait for approval.", "dim");
}

async function requirePreset(api: Client, wanted: string): Promise<void> {
  const names = (await unwrap(api.mcp.presets.$get())).map(({ name }) => name);
  if (!names.includes(wanted))
    throw usageError(`There is no preset named "${wanted}".`, `There are: ${names.join(", ")}.`);
}

/** Only the service knows which keys the organization's secrets leave open, so those are asked for when it says so. */
async function create(api: Client, json: NewServer, options: AddOptions): Promise<Server> {
  const attempt = (json: NewServer): Promise<Server> =>
    withProgress(`Testing ${json.name}`, async (update) =>
      settled(api, await unwrap(api.mcp.servers.$post({ json })), update),
    );
  try {
    return await attempt(json);
  } catch (error) {
    if (!(error instanceof Refusal) || !Array.isArray(error.body.missing)) throw error;
    const { credentialPrefix } = await unwrap(api.runner.$get());
    const keys = error.body.missing.map((fullName: string) => fullName.replace(credentialPrefix, ""));
    note(`${json.name} needs ${keys.join(", ")}.`);
    return attempt({ ...json, credentials: { ...json.credentials, ...(await secretsFor(keys, options)) } });
  }
}
