import { existsSync } from "node:fs";
import { join } from "node:path";
import { addAgent } from "./agents.ts";
import { eventsOf, run, until } from "./executions.ts";
import { scriptedModel } from "./models.ts";
import { created, type Json, type Patchbay } from "./patchbay.ts";
import { gitRepository } from "./stdio.ts";

export type Call = [tool: string, input?: object];
type Caller = Pick<Patchbay, "api">;

/** An agent with every System Tool, and a model that makes the calls which its prompt lists, one in each turn. */
export async function systemAgent(patchbay: Patchbay) {
  const model = await scriptedModel(patchbay);
  model.reply = ({ prompt, results }) => {
    const [tool, input = {}] = JSON.parse(prompt)[results.length] ?? [];
    return tool ? { calls: [{ name: `patchbay__${tool}`, input }] } : "Done.";
  };
  const { name } = await addAgent(patchbay, { name: "coder", tools: ["filesystem", "terminal", "git", "web"] });
  return { model, name, stop: () => model.close() };
}

/** Ways to have an agent call tools in a place. A result is its JSON, or the text of its refusal. */
export function toolsIn({ api }: Caller, place: object, agent = "coder") {
  const start = (...calls: Call[]) => run(api, agent, JSON.stringify(calls), place);
  async function resultsOf(id: string): Promise<Json[]> {
    await until(api, id, "completed");
    return (await eventsOf(api, id, "call.finished")).map(({ outcome, text }) =>
      outcome === "ok" ? JSON.parse(text) : text,
    );
  }
  const calls = async (...list: Call[]) => resultsOf(await start(...list));
  /** Starts a call that waits for a person. */
  async function ask(...call: Call) {
    const id = await start(call);
    const [{ approvalId }] = (await until(api, id, "waiting_for_input")).waitingFor;
    return { id, approvalId, result: async () => (await resultsOf(id))[0] };
  }
  return { start, resultsOf, calls, ask, call: async (...call: Call) => (await calls(call))[0] };
}

let made = 0;

export async function workspaceOf(patchbay: Patchbay, repository: object, owner: Caller = patchbay) {
  const { api } = owner;
  const repositoryId = created(await api("POST", "/api/repos", { name: `repository-${++made}`, ...repository })).id;
  const record = created(await api("POST", "/api/workspaces", { repositoryId, name: "work" }));
  const path = `/api/workspaces/${record.id}`;
  const folder = join(patchbay.dataDir, "runner/workspaces", record.id);
  return {
    ...toolsIn(owner, { workspace_id: record.id }),
    record,
    path,
    files: join(folder, "files"),
    isOnRunner: () => existsSync(folder),
    diff: async (query = "") => (await api("GET", `${path}/diff?${query}`)).body,
  };
}

/** A workspace of a new repository that has these files. */
export async function addWorkspace(patchbay: Patchbay, files: Record<string, string>, owner?: Caller) {
  const origin = gitRepository(files);
  return { origin, ...(await workspaceOf(patchbay, { url: origin.folder }, owner)) };
}
