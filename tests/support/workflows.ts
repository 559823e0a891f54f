import { created, type Json, type Patchbay } from "./patchbay.ts";

type Api = Patchbay["api"];

let made = 0;

/** Under a name of its own. Without edges, the nodes run one after the other. */
export function definitionOf(nodes: object = { ask: { type: "human" } }, rest: object = {}): Json {
  const names = ["START", ...Object.keys(nodes), "END"];
  const edges = names.slice(1).map((to, index) => ({ from: names[index], to }));
  return { name: `workflow-${++made}`, nodes, edges, ...rest };
}

/** Returns its record and its path. */
export async function addWorkflow(api: Api, nodes?: object, rest?: object): Promise<Json> {
  const record = created(await api("POST", "/api/workflows", { parsed: definitionOf(nodes, rest) }));
  return { ...record, path: `/api/workflows/${record.id}` };
}

/** Returns the execution's id. */
export async function runWorkflow(api: Api, { id }: Json, input?: object, extra: object = {}): Promise<string> {
  return created(await api("POST", "/api/executions", { workflowId: id, input, ...extra })).id;
}

/** An agent's answer that ends in these outputs. */
export function withOutputs(outputs: object): string {
  return `Here you are.\n\n\`\`\`json\n${JSON.stringify(outputs)}\n\`\`\``;
}
