import { type Command, Option } from "commander";
import type { InferRequestType } from "hono/client";
import { escapeInvisible } from "../../workers/platform/invisible.ts";
import { apiClient, type Client, Refusal, type Reply, readPages, unwrap } from "../client/api.ts";
import { CommandError } from "../client/errors.ts";
import { type JsonFlag, jsonOption, limitOption, pathPart } from "../client/options.ts";
import { print, printJson } from "../client/output.ts";
import { examples } from "../client/program.ts";
import { type Columns, printList } from "../client/table.ts";

export type Approval = Reply<Client["approvals"][":id"]["$get"]>;
type Status = NonNullable<InferRequestType<Client["approvals"]["$get"]>["query"]["status"]> | "all";
type Verdict = JsonFlag & { reason?: string; always?: boolean };

const STATUSES: Status[] = ["pending", "approved", "denied", "expired", "closed", "all"];
const COLUMNS: Columns<Approval> = {
  id: ({ id }) => id,
  status: ({ status }) => ({ text: status, style: status === "pending" ? "yellow" : undefined }),
  tool: toolOf,
  caller: ({ memberName }) => memberName,
  arguments: ({ argumentsText }) => escapeInvisible(argumentsText),
};

export function declare(approvals: Command): void {
  approvals.addHelpText("after", examples("approvals list", "approvals view <id>", "approvals approve <id>"));
  approvals
    .command("list", { isDefault: true })
    .alias("ls")
    .description("List the calls that wait, newest first")
    .addOption(new Option("--status <status>", "which to list").choices(STATUSES).default("pending"))
    .addOption(limitOption(100))
    .addOption(jsonOption())
    .addHelpText("after", examples("approvals list", "approvals list --status all --limit 500 --json"))
    .action(list);

  const onOne = (name: string, description: string): Command =>
    approvals
      .command(name)
      .description(description)
      .argument("<id>", "from the list", pathPart)
      .addOption(jsonOption())
      .addHelpText("after", examples(`approvals ${name} <id>`));
  onOne("view", "Show a call with all its arguments").action(view);
  onOne("approve", "Let a call run once")
    .option("--reason <text>", "a note for the record")
    .option("--always", "also allow your later calls of this tool")
    .action((id, options) => decide(id, "approve", options));
  onOne("deny", "Refuse a call")
    .option("--reason <text>", "what the caller is told")
    .action((id, options) => decide(id, "deny", options));
}

function toolOf({ serverName, toolName }: Approval): string {
  return escapeInvisible(`${serverName}__${toolName}`);
}

export function readApproval(api: Client, id: string): Promise<Approval> {
  return unwrap(api.approvals[":id"].$get({ param: { id } }));
}

export function howToDecide({ id, link, canDecide, approverNames }: Approval): string {
  if (canDecide) return `Decide with \`patchbay approvals approve ${id}\` or \`deny\`, or at ${link}`;
  return `This key cannot decide it. ${approverNames.join(" or ") || "The caller"} can, at ${link}`;
}

/** Whatever a model would read and a person would not see is spelled out, since this is what gets approved. */
export function describeCall(approval: Approval): string {
  const { memberName, agentName, viaName, explanation } = approval;
  const through = agentName ?? viaName;
  const given = JSON.stringify(approval.arguments, null, 2).split("\n").map(escapeInvisible).join("\n");
  return `${toolOf(approval)}, called by ${memberName}${through ? ` through ${through}` : ""}\n${explanation}\n${given}`;
}

async function list({ status, limit, json }: JsonFlag & { status: Status; limit: number }): Promise<void> {
  const api = apiClient();
  const query = { status: status === "all" ? undefined : status };
  const found = await readPages((cursor) => api.approvals.$get({ query: { ...query, cursor } }), limit);
  printList(found, COLUMNS, { json, empty: status === "pending" ? "No call waits for approval." : "There are none." });
}

async function view(id: string, { json }: JsonFlag): Promise<void> {
  const approval = await readApproval(apiClient(), id);
  if (json) return printJson(approval);
  const { status, decidedByName, reason, expiresAt } = approval;
  print(`${describeCall(approval)}\n`);
  if (status === "pending") print(`It waits until ${expiresAt}.\n${howToDecide(approval)}`);
  else if (status === "expired") print("It has expired.");
  else print(`${decidedByName} ${status} it${reason ? `: ${reason}` : "."}`);
}

async function decide(id: string, verdict: "approve" | "deny", { json, ...given }: Verdict): Promise<void> {
  const api = apiClient();
  const request = api.approvals[":id"][verdict].$post({ param: { id }, json: given });
  const approval = await unwrap(request).catch(async (error: unknown) => {
    if (!(error instanceof Refusal && ["own_call", "needs_browser"].includes(String(error.body.code)))) throw error;
    throw new CommandError(error.message, { exitCode: error.exitCode, hint: (await readApproval(api, id)).link });
  });
  if (json) printJson(approval);
  else print(`${verdict === "approve" ? "Approved" : "Denied"} the call of ${toolOf(approval)}.`);
}
