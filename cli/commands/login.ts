import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import open from "open";
import { apiClient, type Client, Refusal, type Reply, unwrap } from "../client/api.ts";
import { CommandError, EXIT, exitsWith } from "../client/errors.ts";
import { canPrompt, readSecrets } from "../client/input.ts";
import { type JsonFlag, jsonOption } from "../client/options.ts";
import { note, print, printJson } from "../client/output.ts";
import { examples } from "../client/program.ts";
import { withProgress } from "../client/progress.ts";
import { checkedKey, originOf, serviceUrl } from "../client/service.ts";
import { loginsFile, readLogins, type StoredLogin, writeLogins } from "../client/stored-login.ts";
import { revoke } from "./logout.ts";

type Options = JsonFlag & { name?: string; withKey?: boolean; browser: boolean };
type Started = Reply<Client["device-logins"]["$post"]>;

export function declare(command: Command): void {
  command
    .description("Get an API key through a browser, on this machine or any other, and store it for your user alone.")
    .argument("[url]", "the service's address (default: PATCHBAY_URL, the last login, or this machine)")
    .option("--name <name>", "the name to propose for the key")
    .option("--with-key", "take an existing key, from a prompt or standard input")
    .option("--no-browser", "only print the page's address")
    .addOption(jsonOption())
    .addHelpText("after", examples("login", "login https://patchbay.example.com", "login --with-key < key.txt"))
    .action(logIn);
}

async function logIn(address: string | undefined, options: Options): Promise<void> {
  const url = address === undefined ? serviceUrl() : originOf(address, "The URL");
  const earlier = readLogins().services[url];
  await requireSetUp(url);
  if (/^http:\/\/(?!(?:127\.[\d.]+|localhost|\[::1\])(?::|$))/.test(url)) {
    note(`${url} is not HTTPS, so the key will cross the network unencrypted.`, "yellow");
  }
  const login = options.withKey ? await takeKey() : await throughBrowser(url, options);
  const me = await profileOf(url, login);

  const isSame = earlier?.apiKey === login.apiKey;
  const stored = { ...(isSame ? earlier : login), memberId: me?.member.id };
  writeLogins({ current: url, services: { ...readLogins().services, [url]: stored } });
  if (earlier && !isSame) await revoke(url, earlier);

  if (options.json) printJson({ url, user: me?.user ?? null, organization: me?.organization ?? null });
  else if (me) print(`Logged in to ${url} as ${me.user.email}, in ${me.organization.name}.`);
  else print(`Logged in to ${url}. The key lacks the scope "manage", so it serves only \`patchbay connect\`.`);
  note(`The key is in ${loginsFile()}.`, "dim");
  const { PATCHBAY_API_KEY, PATCHBAY_URL } = process.env;
  if (PATCHBAY_API_KEY) note("PATCHBAY_API_KEY is set, and commands use it until you unset it.", "yellow");
  if (PATCHBAY_URL && URL.parse(PATCHBAY_URL)?.origin !== url) {
    note("PATCHBAY_URL names another service, and commands use that until you unset it.", "yellow");
  }
}

async function requireSetUp(url: string): Promise<void> {
  if (!(await unwrap(apiClient({ url }).setup.$get())).required) return;
  throw new CommandError(`${url} has no account yet.`, {
    hint: "Open the setup link that it printed when it started.",
  });
}

async function takeKey(): Promise<StoredLogin> {
  const { "API key": given = "" } = await readSecrets(["API key"]);
  return { apiKey: checkedKey(given, "That") };
}

/** Undefined for a valid key that opens only the MCP endpoints. */
async function profileOf(url: string, { apiKey }: StoredLogin): Promise<Reply<Client["me"]["$get"]> | undefined> {
  try {
    return await unwrap(apiClient({ url, apiKey }).me.$get());
  } catch (error) {
    if (!(error instanceof Refusal) || error.exitCode !== EXIT.refused) throw error;
    if (error.body.code === "missing_scope") return undefined;
    throw new CommandError(error.message, { exitCode: EXIT.refused, hint: "Nothing was stored. Try another key." });
  }
}

async function throughBrowser(url: string, options: Options): Promise<StoredLogin> {
  const api = apiClient({ url });
  const name = options.name ?? `Command line on ${hostname().slice(0, 64)}`;
  const started = await unwrap(api["device-logins"].$post({ json: { name } }));
  const page = `${originOf(started.verificationUrl, "The service's PUBLIC_URL")}/device`;
  note(`Your one-time code is ${started.userCode}`, "bold");
  note(`Type it in a browser on any device, at ${page}`);
  // The address is printed either way, so a browser that does not start needs no report.
  if (options.browser && canPrompt() && !process.env.SSH_CONNECTION) await open(page).catch(() => {});
  return withProgress("Waiting for your answer", () => collect(api, started));
}

async function collect(api: Client, { deviceCode, intervalSeconds, expiresInSeconds }: Started): Promise<StoredLogin> {
  const deadline = Date.now() + expiresInSeconds * 1000;
  for (;;) {
    await sleep(intervalSeconds * 1000);
    try {
      const { apiKey } = await unwrap(api["device-logins"].collect.$post({ json: { deviceCode } }));
      if (apiKey) return { apiKey: apiKey.key, keyId: apiKey.id };
    } catch (error) {
      if (!exitsWith(error, EXIT.unreachable) || Date.now() > deadline) throw error;
    }
  }
}
