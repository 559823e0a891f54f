import { type Command, Option } from "commander";
import { apiClient, unwrap } from "../../client/api.ts";
import { usageError } from "../../client/errors.ts";
import { type JsonFlag, repeated } from "../../client/options.ts";
import { note } from "../../client/output.ts";
import { examples } from "../../client/program.ts";
import { type AddOptions, draftServer, type NewServer } from "./draft.ts";
import { findServer, type Server } from "./records.ts";
import { reportSaved, save, withSettings } from "./saving.ts";

type Options = AddOptions & JsonFlag & { external?: boolean; shared?: boolean; unset?: string[] };

const EXAMPLES = examples(
  "servers edit wiki https://wiki.example.com/v2/mcp",
  "servers edit crm --auth api-key < new-key.txt",
  "servers edit notes --env NOTES_TOKEN --unset NOTES_DEBUG",
  "servers edit linear --approval writes",
);

export function declareEdit(command: Command): void {
  command
    .description("Change the settings that are given, and test a new connection")
    .usage("<server> [options] [<url> | -- <command> [arguments...]]")
    .argument("<server>", "its name")
    .argument("[target...]", "its new URL, which drops its secrets and logins, or its new command");
  withSettings(command)
    .addOption(new Option("--external", "stop vouching for it").conflicts("secure"))
    .addOption(new Option("--shared", "share it with the organization").conflicts("private"))
    .option("--unset <name>", "remove a header, a variable or a declared key", repeated)
    .addHelpText("after", EXAMPLES)
    .action(edit);
}

async function edit(name: string, target: string[], options: Options): Promise<void> {
  const api = apiClient();
  const stored = await findServer(api, name);
  const changes = onTopOf(stored, await draftServer(stored.name, target, options, stored));
  if (options.sse) changes.type = "sse";
  if (options.external) changes.protection = "external";
  if (options.shared) changes.sharing = "organization";
  for (const each of options.unset ?? []) unset(stored, changes, each);
  if (Object.keys(changes).length === 1) throw usageError("Say what to change.", "Add --help to see the options.");

  const put = api.mcp.servers[":id"].$put;
  const server = await save(api, changes, options, (json) => unwrap(put({ param: { id: stored.id }, json })));
  reportSaved("Changed", server, options);
  if (server.url !== stored.url) note("Secrets and logins that were given for the old URL have been dropped.", "dim");
}

/** An option adds to a stored list, which the API would replace. A secret goes where the record has it already. */
function onTopOf(stored: Server, draft: NewServer): NewServer {
  const changes = { ...draft };
  const variables = stored.envNames.filter((name) => draft.credentials?.[name]);
  for (const name of variables) {
    const { [name]: value = null, ...credentials } = changes.credentials ?? {};
    Object.assign(changes, { credentials, env: { ...changes.env, [name]: value } });
  }
  const declared = [...stored.envKeys, ...stored.argKeys, ...variables];
  for (const field of ["envKeys", "argKeys"] as const) {
    if (draft[field]) changes[field] = [...stored[field], ...draft[field].filter((key) => !declared.includes(key))];
  }
  const { mounts } = draft;
  if (mounts)
    changes.mounts = [...stored.mounts.filter((old) => !mounts.some(({ path }) => path === old.path)), ...mounts];
  return changes;
}

function unset(stored: Server, changes: NewServer, name: string): void {
  const list = (["envKeys", "argKeys"] as const).find((field) => stored[field].includes(name));
  if (list) changes[list] = (changes[list] ?? stored[list]).filter((key) => key !== name);
  else if (stored.envNames.includes(name)) changes.env = { ...changes.env, [name]: null };
  else if (stored.headerKeys.some((header) => header.toLowerCase() === name.toLowerCase())) {
    changes.headers = { ...changes.headers, [name]: null };
  } else throw usageError(`${stored.name} has no header, variable or key named "${name}".`);
}
