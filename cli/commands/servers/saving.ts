// What `servers add` and `servers edit` share.
import { type Command, Option } from "commander";
import { type Client, Refusal, unwrap } from "../../client/api.ts";
import { EXIT } from "../../client/errors.ts";
import { type JsonFlag, jsonOption, repeated } from "../../client/options.ts";
import { note, print, printJson } from "../../client/output.ts";
import { withProgress } from "../../client/progress.ts";
import { type AddOptions, AUTH_TYPES, type NewServer, secretsFor } from "./draft.ts";
import { type Server, settled, stateOf } from "./records.ts";

const SECRETS = `
Secrets come from hidden prompts, or from standard input: a single one as it is, and several as a
JSON object by name. Put \${NAME} in an argument or a header to have a secret placed there.`;

export function withSettings(command: Command): Command {
  const choice = (flags: string, description: string, choices: string[]): Option =>
    new Option(flags, description).choices(choices);
  return command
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
    .addHelpText("after", SECRETS);
}

/** Only the service knows which keys the organization's secrets leave open, so those are asked for when it says so. */
export async function save(
  api: Client,
  json: NewServer,
  options: AddOptions,
  send: (json: NewServer) => Promise<Server>,
): Promise<Server> {
  const attempt = (json: NewServer): Promise<Server> =>
    withProgress(`Testing ${json.name}`, async (update) => settled(api, await send(json), update));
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

export function reportSaved(verb: string, server: Server, { json }: JsonFlag): void {
  const { name, status } = server;
  if (status === "failed") process.exitCode = EXIT.failed;
  if (json) {
    printJson(server);
    return;
  }
  print(`${verb} ${name}.\n${stateOf(server)}`);
  for (const { message } of server.warnings) note(message, "yellow");
  if (status === "failed") {
    note(`Once that is mended, run \`patchbay servers test ${name}\`.`);
    note(`To change its settings, run \`patchbay servers edit ${name}\`.`);
  } else if (server.effectiveApproval === "manual") note("Each call of its tools will wait for approval.", "dim");
}
