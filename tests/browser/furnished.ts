// An organization with something on every page.
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "../fixtures/http.ts";
import { text } from "../fixtures/notebook.ts";
import { startRawServer } from "../fixtures/raw-server.ts";
import { addAgent, addTeam } from "../support/agents.ts";
import { startEverything } from "../support/everything.ts";
import { addMember, ownerOf } from "../support/members.ts";
import { scriptedModel } from "../support/models.ts";
import { leadsTo, oauthClient } from "../support/oauth.ts";
import { created, type Json, type Patchbay } from "../support/patchbay.ts";

const REVIEW = readFileSync("web/workflows/examples/review-change.yaml", "utf8");
const REPORT = "Two invoices are **overdue**:\n\n| Invoice | Amount |\n| --- | --: |\n| 1041 | $120 |\n| 1057 | $80 |";

function tool(name: string, description: string, readOnlyHint = true) {
  const inputSchema = { type: "object", properties: { query: { type: "string", description: "What to look for" } } };
  return { name, description, inputSchema, annotations: { readOnlyHint } };
}

async function until(read: () => Promise<Json>): Promise<Json> {
  for (let tries = 0; tries < 400; tries++) {
    const found = await read();
    if (found) return found;
    await sleep(100);
  }
  throw new Error(`This never came true: ${read}`);
}

function emptyRepository(stack: AsyncDisposableStack): string {
  const { path } = stack.use(mkdtempDisposableSync(join(tmpdir(), "patchbay-test-")));
  const git = (...args: string[]) => execFileSync("git", args, { cwd: path, env: { PATH: process.env.PATH } });
  git("init", "--quiet", "--initial-branch=main");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "Begin");
  return path;
}

async function addServers(patchbay: Patchbay, stack: AsyncDisposableStack) {
  const { api } = patchbay;
  const keep = async <T extends { stop(): unknown }>(starting: Promise<T>) =>
    stack.adopt(await starting, async (it) => void (await it.stop()));
  const everything = await keep(startEverything("streamableHttp"));
  const locked = await keep(listen((_, response) => response.writeHead(401).end()));
  const receiver = await keep(listen((_, response) => response.end(), "/hook"));
  const ledger = await keep(
    startRawServer({
      tools: [tool("list_invoices", "Lists invoices by state."), tool("void_invoice", "Voids an invoice.", false)],
      on: { "tools/call": ({ params, reply }) => reply({ ...text("1041, 1057"), isError: params.name[0] === "v" }) },
    }),
  );
  const mail = await keep(startRawServer({ tools: [tool("send_mail", "Sends an e-mail.", false)] }));

  await api("PUT", "/api/secrets/LEDGER_TOKEN", { value: "not-a-real-token" });
  const token = { envKeys: ["LEDGER_TOKEN"], headers: { "x-token": `\${LEDGER_TOKEN}` } };
  const servers = {
    everything: await patchbay.addServer({ name: "everything", title: "Everything", url: everything.url }),
    ledger: await patchbay.addServer({
      name: "ledger",
      title: "Ledger",
      url: ledger.url,
      toolChanges: "hold",
      ...token,
    }),
    mail: await patchbay.addServer({ name: "mail", title: "Mail", url: mail.url, protection: "external" }),
    locked: await patchbay.addServer({ name: "tickets", title: "Tickets", url: locked.url }),
    // Its health is to stay empty however long the tests take.
    personal: await patchbay.addServer({
      name: "wiki",
      title: "Wiki",
      url: locked.url,
      auth: { type: "personalKey" },
      checkIntervalSeconds: 86_400,
    }),
  };
  const webhook = created(await api("POST", "/api/webhooks", { name: "Pager", url: receiver.url }));
  ledger.options.tools?.push(tool("refund_invoice", "Pays an invoice back.", false));
  await api("POST", `/api/mcp/servers/${servers.ledger.id}/test`);
  for (const name of ["list_invoices", "list_invoices", "void_invoice"]) {
    await api("POST", `/api/mcp/servers/${servers.ledger.id}/call`, { name });
  }
  return { servers, webhook };
}

async function addAgentsAtWork(patchbay: Patchbay, stack: AsyncDisposableStack) {
  const { api } = patchbay;
  const model = stack.use(await scriptedModel(patchbay, { defaultModel: "claude-sonnet-4-6" }));
  model.reply = ({ prompt, results }) => {
    if (results.length > 0) return REPORT;
    if (prompt.startsWith("Remind")) return { calls: [{ name: "mail__send_mail", input: { query: "invoice 1041" } }] };
    return { text: "I will look at the ledger.", calls: [{ name: "ledger__list_invoices", input: { query: "due" } }] };
  };
  await addAgent(patchbay, {
    name: "bookkeeper",
    displayName: "Bookkeeper",
    description: "Finds overdue invoices and reminds their customers.",
    externalMcpServers: ["ledger", "mail"],
  });
  const team = await addTeam(patchbay, ["bookkeeper"], { name: "finance", displayName: "Finance" });
  created(await api("POST", "/api/keys", { name: "Nightly reminders", scopes: ["mcp"], agent: "bookkeeper" }));
  created(await api("POST", "/api/workflows", { yaml: REVIEW }));
  const nodes = { find: { agent: "bookkeeper", prompt: "Which invoices are overdue?" } };
  const edges = [
    { from: "START", to: "find" },
    { from: "find", to: "END" },
  ];
  const workflow = created(await api("POST", "/api/workflows", { parsed: { name: "month-end", nodes, edges } }));

  const reaching = (id: string, status: string) =>
    until(async () => {
      const { body } = await api("GET", `/api/executions/${id}`);
      return body.status === status && body;
    });
  const run = async (prompt: string) => (await api("POST", "/api/agents/bookkeeper/run", { prompt })).body.execution_id;
  const message = { text: "Which invoices are overdue?" };
  const chat = created(await api("POST", "/api/chats", { agentName: "bookkeeper", message }));
  const workflowRun = created(await api("POST", "/api/executions", { workflowId: workflow.id }));
  return {
    team,
    chat,
    finished: await reaching(await run(message.text), "completed"),
    waiting: await reaching(await run("Remind the customer of invoice 1041."), "waiting_for_input"),
    workflowRun: await reaching(workflowRun.id, "completed"),
  };
}

/** Returns the links that they would be sent, without the origin. */
async function addPeople(patchbay: Patchbay) {
  const { api } = patchbay;
  const member = await addMember(patchbay, { name: "Sample Member" });
  const invitation = created(await api("POST", "/api/invitations", { email: "invited@example.com", role: "member" }));
  const reset = created(await api("POST", `/api/members/${member.id}/password-reset`));
  const client = await oauthClient(patchbay, { client_name: "Desktop client" });
  await client.redeem(await client.callback(await ownerOf(patchbay)));
  return {
    invitation: `/invite?token=${invitation.token}`,
    reset: reset.url.replace(patchbay.url, ""),
    consent: `/consent${(await leadsTo(client.authorizationUrl())).search}`,
  };
}

export async function furnish(patchbay: Patchbay) {
  const { api } = patchbay;
  await using stack = new AsyncDisposableStack();
  const links = await addPeople(patchbay);
  const folder = emptyRepository(stack);
  const repository = created(await api("POST", "/api/repos", { name: "billing", url: folder }));
  const workspace = created(
    await api("POST", "/api/workspaces", { repositoryId: repository.id, name: "fix-rounding" }),
  );
  const records = { ...(await addServers(patchbay, stack)), ...(await addAgentsAtWork(patchbay, stack)) };
  const kept = stack.move();
  return { ...records, links, workspace, stop: () => kept.disposeAsync() };
}

export type Furniture = Awaited<ReturnType<typeof furnish>>;
