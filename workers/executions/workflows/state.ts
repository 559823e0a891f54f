import type { JsonObject } from "../../platform/json.ts";
import type { Node } from "./definition.ts";
import { fieldsOf } from "./human.ts";
import { declaredOutputs } from "./outputs.ts";

export const EXHAUSTED = "__retry_exhausted_from";
export const RETRY_CONTEXT = "retry_context";
/** An agent's whole answer, under `nodes.<name>`. */
export const ANSWER = "output";
/** No input or output can take one of these. */
export const RESERVED = ["inputs", "nodes", "human", RETRY_CONTEXT];

/** What conditions and templates read. Inputs and outputs are also its own keys. */
export type State = JsonObject & { inputs: JsonObject; nodes: Record<string, JsonObject>; human: JsonObject };

/** The keys that a node gives the state. */
export function keysOf(node: Node): string[] {
  if (node.type === "condition") return node.conditions.map(({ name }) => name);
  return node.type === "human" ? fieldsOf(node).map(({ name }) => name) : [...declaredOutputs(node).keys()];
}

export function record(state: State, name: string, node: Node, outputs: JsonObject): void {
  state.nodes[name] = outputs;
  for (const key of keysOf(node)) state[key] = Object.hasOwn(outputs, key) ? outputs[key] : null;
  if (node.type !== "human") return;
  state.human[name] = { latest: { ...outputs, feedback: { value: outputs.feedback ?? null } } };
}
