import { statSync } from "node:fs";
import type { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { asObject } from "../../workers/platform/json.ts";
import { apiClient, type Client, send, unwrap } from "../client/api.ts";
import { CommandError, EXIT } from "../client/errors.ts";
import { type JsonFlag, jsonOption } from "../client/options.ts";
import { counted, print, printJson } from "../client/output.ts";
import { examples } from "../client/program.ts";
import { withProgress } from "../client/progress.ts";
import { currentService, serviceUrl } from "../client/service.ts";
import { loginsFile } from "../client/stored-login.ts";
import { listServers, needsLogin, stateOf } from "./servers/records.ts";
import { searchTools } from "./tools/gateway.ts";

type Finding = { status: "ok" | "warning" | "failed"; message: string };
type Check = { name: string; isNeeded?: true; run(): Promise<Finding[]> };

const STYLES = { ok: undefined, warning: "yellow", failed: "red" } as const;
const PATIENCE_MS = 15_000;

const ok = (message: string): Finding => ({ status: "ok", message });
const warning = (message: string): Finding => ({ status: "warning", message });
const failed = (message: string): Finding => ({ status: "failed", message });

/** In order. Nothing is tried after a needed check that fails. */
const CHECKS: Check[] = [
  { name: "service", isNeeded: true, run: checkService },
  { name: "login", isNeeded: true, run: checkLogin },
  { name: "key file", run: checkKeyFile },
  { name: "endpoint", run: checkEndpoint },
  { name: "runner", run: checkRunner },
  { name: "servers", run: checkServers },
  { name: "models", run: checkModels },
  { name: "approvals", run: checkApprovals },
];

export function declare(command: Command): void {
  command
    .description("Check the service, your login, the MCP endpoint, the runner and the servers. It changes nothing.")
    .addOption(jsonOption())
    .addHelpText("after", examples("doctor", "doctor --json"))
    .action(diagnose);
}

async function diagnose({ json }: JsonFlag): Promise<void> {
  const report: (Finding & { check: string })[] = [];
  for (const { name, isNeeded, run } of CHECKS) {
    const findings = await withProgress(`Checking: ${name}`, run).catch((error: unknown) => {
      if (error instanceof CommandError) return [failed(`${error.message} ${error.hint ?? ""}`.trim())];
      throw error;
    });
    report.push(...findings.map((finding) => ({ check: name, ...finding })));
    for (const { status, message } of json ? [] : findings) {
      print(`${status.padEnd(8)} ${name.padEnd(10)} ${message}`, STYLES[status]);
    }
    if (!findings.some(({ status }) => status === "failed")) continue;
    process.exitCode = EXIT.failed;
    if (isNeeded) break;
  }
  if (json) printJson(report);
}

function promptly(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  return fetch(url, { ...init, signal: AbortSignal.timeout(PATIENCE_MS) });
}

function api(): Client {
  return apiClient(currentService(), promptly);
}

async function checkService(): Promise<Finding[]> {
  const url = serviceUrl();
  await unwrap(send(`${url}/healthz`, {}, promptly));
  if ((await unwrap(apiClient({ url }, promptly).setup.$get())).required) {
    return [failed(`${url} has no account yet. Open the setup link that it printed when it started.`)];
  }
  const { version } = asObject(asObject(await unwrap(send(`${url}/api/openapi.json`, {}, promptly))).info);
  if (version === manifest.version) return [ok(`${url} runs version ${version}.`)];
  return [warning(`${url} runs version ${version}, and this command is ${manifest.version}. Update the older one.`)];
}

async function checkLogin(): Promise<Finding[]> {
  const { user, member, organization, publicUrl } = await unwrap(api().me.$get());
  const source = process.env.PATCHBAY_API_KEY ? "PATCHBAY_API_KEY" : "the stored key";
  const who = ok(`${user.email}, ${member.role} of ${organization.name}, by ${source}.`);
  if (URL.parse(publicUrl)?.origin === serviceUrl()) return [who];
  return [
    who,
    warning(`Its links lead to ${publicUrl}. If browsers cannot reach that, the operator must set PUBLIC_URL.`),
  ];
}

async function checkKeyFile(): Promise<Finding[]> {
  const file = loginsFile();
  const mode = statSync(file, { throwIfNoEntry: false })?.mode;
  if (mode === undefined || process.platform === "win32") return [];
  return [
    mode & 0o077 ? failed(`Other users can open ${file}. Run chmod 600 on it.`) : ok(`Only you can read ${file}.`),
  ];
}

async function checkEndpoint(): Promise<Finding[]> {
  await searchTools("patchbay", 1);
  return [ok(`${serviceUrl()}/mcp answers.`)];
}

async function checkRunner(): Promise<Finding[]> {
  const { available, problem, confined, confinementProblem } = await unwrap(api().runner.$get());
  if (!available) return [warning(`No stdio server can run. ${problem}`)];
  return [
    confined
      ? ok("It confines its processes.")
      : warning(`Its processes are not confined. ${confinementProblem ?? ""}`),
  ];
}

async function checkServers(): Promise<Finding[]> {
  const servers = (await listServers(api())).filter(({ enabled }) => enabled);
  if (servers.length === 0)
    return [warning("None is enabled. Add one with `patchbay servers add` or `patchbay import`.")];
  const troubles = servers.flatMap((server) => {
    const held = `${server.name} holds back ${counted(server.heldToolCount, "changed tool")}. Review its changes in the dashboard.`;
    if (needsLogin(server)) return [warning(stateOf(server))];
    if (server.status !== "connected") return [(server.status === "failed" ? failed : warning)(stateOf(server))];
    return server.heldToolCount > 0 ? [warning(held)] : [];
  });
  return troubles.length > 0 ? troubles : [ok(`${counted(servers.length, "server")} connected.`)];
}

async function checkModels(): Promise<Finding[]> {
  const names = (await unwrap(api().providers.$get())).filter(({ isSetUp }) => isSetUp).map(({ name }) => name);
  if (names.length > 0) return [ok(`Set up: ${names.join(", ")}.`)];
  return [warning("No provider is set up, so agents cannot run. Add one in the dashboard, under Models.")];
}

async function checkApprovals(): Promise<Finding[]> {
  const { count } = await unwrap(api().approvals.waiting.$get());
  return [
    count === 0
      ? ok("None waits.")
      : warning(`You have ${counted(count, "call")} to decide. See \`patchbay approvals\`.`),
  ];
}
