import { type Command, InvalidArgumentError, Option } from "commander";
import { runBridge } from "../bridge/bridge.ts";
import type { Target } from "../bridge/line.ts";
import { CommandError, EXIT } from "../client/errors.ts";
import { note } from "../client/output.ts";
import { examples } from "../client/program.ts";
import { currentService, originOf, serviceUrl } from "../client/service.ts";
import { readLogins } from "../client/stored-login.ts";
import { readKeyFile } from "../sync/key-file.ts";

type Options = { server?: string; agent?: string; tools?: string; url?: string; keyFile?: string };
type Key = Omit<Target, "url">;

function keyFromFile(path: string): Key {
  const key = readKeyFile(path);
  if (key) return { key, renewKey: async () => readKeyFile(path) ?? key };
  throw new CommandError(`${path} cannot be read, or holds no API key.`, {
    exitCode: EXIT.refused,
    hint: "Synchronize this client again, with `patchbay sync` or in the dashboard.",
  });
}

/** Where a login's key can manage everything, the bridge gets one of its own that only opens the MCP endpoints. */
async function keyFromLogin(url: string): Promise<Key> {
  const service = currentService(url);
  const memberId = process.env.PATCHBAY_API_KEY ? undefined : readLogins().services[url]?.memberId;
  if (memberId === undefined) return { key: service.apiKey };
  const { ensureStoredKey, keyFileOf } = await import("../sync/stored-key.ts");
  const file = keyFileOf(url, memberId);
  const renewKey = (): Promise<string> => ensureStoredKey(service, file);
  return { key: readKeyFile(file) ?? (await renewKey()), renewKey };
}

function endpointOf(origin: string, { server, agent, tools }: Options): string {
  const [kind, name] = server === undefined ? ["agents", agent] : ["servers", server];
  const path = name === undefined ? "" : `/${kind}/${name}`;
  return `${origin}/mcp${path}${tools ? `?tools=${tools}` : ""}`;
}

/** Checked here, since a name such as `..` would lead to a wider endpoint than was meant. */
function slug(name: string): string {
  if (/^[a-z0-9][a-z0-9_-]*$/.test(name)) return name;
  throw new InvalidArgumentError("A name has lower-case letters, digits, - and _.");
}

async function connect(options: Options): Promise<void> {
  const origin = options.url === undefined ? serviceUrl() : originOf(options.url, "--url");
  const key = options.keyFile === undefined ? await keyFromLogin(origin) : keyFromFile(options.keyFile);
  if (process.stdin.isTTY)
    note("This command is for an MCP client to start. It now waits for JSON-RPC; Ctrl-D ends it.");
  const ends = { input: process.stdin, output: process.stdout, warn: (text: string) => note(`patchbay: ${text}`) };
  await runBridge({ url: endpointOf(origin, options), ...key }, ends);
}

export function declare(command: Command): void {
  command
    .description("Speak MCP on standard input and output, and carry it to /mcp, to one server or to one agent.")
    .addOption(new Option("--server <name>", "one server, under its own tool names").argParser(slug).conflicts("agent"))
    .option("--agent <name>", "the tools of one agent", slug)
    .addOption(new Option("--tools <mode>", "list every tool, or load them on demand").choices(["all", "deferred"]))
    .option("--url <address>", "the service, in place of PATCHBAY_URL or the last login")
    .option("--key-file <path>", "a file that holds the API key, in place of PATCHBAY_API_KEY or the login")
    .addHelpText("after", examples("connect", "connect --server github", "connect --agent reviewer --tools all"))
    .action(connect);
}
