import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { asObject, type JsonObject } from "../../../workers/platform/json.ts";
import { apiClient, type Client, unwrap } from "../../client/api.ts";
import { CommandError, EXIT, exitsWith, usageError } from "../../client/errors.ts";
import { readInput } from "../../client/input.ts";
import { type JsonFlag, jsonOption, parseObject, parsePairs } from "../../client/options.ts";
import { note, print, printJson } from "../../client/output.ts";
import { examples } from "../../client/program.ts";
import { withProgress } from "../../client/progress.ts";
import { refuseTokens } from "../../client/secret-arguments.ts";
import { currentService } from "../../client/service.ts";
import { type Approval, howToDecide, readApproval } from "../approvals.ts";
import { callOnGateway, textsOf } from "./gateway.ts";
import { findTool, type Tool } from "./look-up.ts";

type Options = JsonFlag & { input?: string; wait?: boolean };

const POLL_MS = 1000;
const EXAMPLES = examples(
  "tools call wiki__search query=holidays limit=5",
  `tools call wiki__search '{"query": "holidays"}' --json`,
  "tools call wiki__create_page --input page.json --wait",
);

export function declareCall(command: Command): void {
  command
    .description("Call a tool, and print its result")
    .argument("<tool>", "<server>__<tool>")
    .argument("[arguments...]", "name=value pairs, or one JSON object")
    .option("--input <file>", "the arguments as a JSON object (- for standard input)")
    .option("--wait", "if the call needs approval, wait for that and then make it")
    .addOption(jsonOption())
    .addHelpText("after", EXAMPLES)
    .action(call);
}

async function call(name: string, words: string[], options: Options): Promise<void> {
  refuseTokens(words, "Give the arguments in a file or on standard input, with --input.");
  const api = apiClient();
  const tool = await findTool(api, name);
  const given = await argumentsFor(tool, words, options.input);
  const attempt = (): Promise<JsonObject> => withProgress(`Calling ${name}`, () => run(tool, given));

  let result = await attempt();
  const approval = await approvalAwaited(api, tool, result);
  if (approval) {
    const message = `This call needs approval, and has not run. ${approval.explanation}`;
    if (!options.wait) {
      if (options.json) printJson({ ...result, approval });
      const hint = `${howToDecide(approval)}\nThen repeat this command unchanged. With --wait, it does that itself.`;
      throw new CommandError(message, { exitCode: EXIT.waiting, hint });
    }
    note(`${message}\n${howToDecide(approval)}`);
    await withProgress("Waiting for a decision", () => untilApproved(api, approval));
    result = await attempt();
  }

  if (result.isError) process.exitCode = EXIT.failed;
  const texts = textsOf(result);
  if (options.json) printJson(result);
  else if (texts.length === 0 && result.structuredContent !== undefined) printJson(result.structuredContent);
  else if (result.isError) note(texts.join("\n") || "The tool failed, and gave no reason.");
  else for (const text of texts) print(text);
}

async function argumentsFor({ inputSchema }: Tool, words: string[], file: string | undefined): Promise<JsonObject> {
  const fromFile = file === undefined ? {} : parseObject(await readInput(file), "--input");
  if (words[0]?.trimStart().startsWith("{")) {
    if (words.length > 1) throw usageError("A JSON object must be one argument.", "Put it between single quotes.");
    return { ...fromFile, ...parseObject(words[0], "The argument") };
  }
  const isText = (name: string): boolean => {
    const { type, anyOf } = asObject(asObject(inputSchema.properties)[name]);
    return [type, ...(Array.isArray(anyOf) ? anyOf.map((each) => asObject(each).type) : [])].flat().includes("string");
  };
  return { ...fromFile, ...parsePairs(words, isText) };
}

async function run({ serverId: id, name }: Tool, given: JsonObject): Promise<JsonObject> {
  if (id === null) return callOnGateway(`patchbay__${name}`, given);
  // Node's own fetch gives up after five minutes, and a server's time-out may be longer.
  const undici = await import("undici");
  const dispatcher = new undici.Agent({ headersTimeout: 0 });
  const patient = (url: string, init: object): unknown => undici.fetch(url, { ...init, dispatcher });
  const { call } = apiClient(currentService(), patient as typeof fetch).mcp.servers[":id"];
  const { result, error } = await unwrap(call.$post({ param: { id }, json: { name, arguments: given } }));
  if (result === undefined) throw new CommandError(`The server refused the call: ${error}`);
  return result;
}

/** A server's own error could imitate the link, so it counts only if Patchbay has such an approval for this tool. */
async function approvalAwaited(api: Client, tool: Tool, result: JsonObject): Promise<Approval | undefined> {
  const id = result.isError ? /\/o\/[\w-]+\/approvals\/(\w+)/.exec(textsOf(result).join())?.[1] : undefined;
  if (id === undefined) return undefined;
  try {
    const approval = await readApproval(api, id);
    const isThisTool = approval.serverId === tool.serverId && approval.toolName === tool.name;
    return isThisTool && approval.usedAt === null ? approval : undefined;
  } catch (error) {
    if (exitsWith(error, EXIT.notFound)) return undefined;
    throw error;
  }
}

async function untilApproved(api: Client, first: Approval): Promise<void> {
  let approval = first;
  while (approval.status === "pending") {
    await sleep(POLL_MS);
    approval = await readApproval(api, first.id);
  }
  if (approval.status === "expired") throw new CommandError("Nobody decided in time, and the tool did not run.");
  if (approval.usedAt !== null)
    throw new CommandError("An identical call has used the approval, so this one was not made.");
  // A denied call is repeated too: Patchbay then answers with the denial and its reason.
}
