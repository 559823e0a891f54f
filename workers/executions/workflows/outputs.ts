import { isObject, JsonError, type JsonObject, parseJson } from "../../platform/json.ts";
import type { AgentNode } from "./definition.ts";

/** Of the places where an object may start. Each is a pass over the rest of the answer. */
const MOST_TRIES = 200;

/** Descriptions by name. */
export function declaredOutputs({ outputs }: AgentNode): Map<string, string | null> {
  return new Map(Array.isArray(outputs) ? outputs.map((name) => [name, null]) : Object.entries(outputs ?? {}));
}

/** What follows the prompt, so that the answer has the outputs. */
export function requestForOutputs(node: AgentNode): string {
  const keys = [...declaredOutputs(node)].map(
    ([name, description]) => `- ${name}${description ? `: ${description}` : ""}`,
  );
  if (keys.length === 0 || node.output_format === "freeform") return "";
  return `End your answer with one JSON object, in a \`\`\`json block, that has these keys:\n${keys.join("\n")}`;
}

/** The declared outputs and no other, from the last JSON object that has any. Undefined if there is none. */
export function extractOutputs(node: AgentNode, answer: string): JsonObject | undefined {
  const names = [...declaredOutputs(node).keys()];
  if (names.length === 0 || node.output_format === "freeform") {
    return Object.fromEntries(names.map((name) => [name, answer]));
  }
  const found = objectsIn(answer).findLast((object) => names.some((name) => Object.hasOwn(object, name)));
  return found && Object.fromEntries(names.map((name) => [name, Object.hasOwn(found, name) ? found[name] : null]));
}

/** The outermost ones, in order, whatever prose or fences are around them. */
function objectsIn(text: string): JsonObject[] {
  const objects: JsonObject[] = [];
  const opening = /\{\s*"/g;
  for (let misses = 0, match = opening.exec(text); match && misses < MOST_TRIES; match = opening.exec(text)) {
    const end = endOfObject(text, match.index);
    const value = end === undefined ? undefined : parse(text.slice(match.index, end));
    if (end !== undefined && isObject(value)) {
      objects.push(value);
      opening.lastIndex = end;
    } else misses++;
  }
  return objects;
}

function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  let isInString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === "\\") at++;
    else if (character === '"') isInString = !isInString;
    else if (!isInString && character === "{") depth++;
    else if (!isInString && character === "}" && --depth === 0) return at + 1;
  }
  return undefined;
}

/** A number that a double cannot hold, such as a long id, becomes a text and keeps its digits. */
function parse(json: string): unknown {
  try {
    return JSON.parse(
      JSON.stringify(parseJson(json), (_key, value) => (JSON.isRawJSON(value) ? value.rawJSON : value)),
    );
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
}
