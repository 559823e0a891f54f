import type { JsonObject } from "../../platform/json.ts";
import type { MergeRule } from "./definition.ts";
import { branchesOf, type Link } from "./graph.ts";
import { asNumber, asText, isTruthy } from "./values.ts";

const RULES: Record<MergeRule, (values: unknown[]) => unknown> = {
  last: (values) => values.at(-1),
  concat: (values) => (values.some(Array.isArray) ? values.flat() : values.map(asText).join("\n\n")),
  min: (values) => extreme(Math.min, values),
  max: (values) => extreme(Math.max, values),
  all: (values) => values.every(isTruthy),
  any: (values) => values.some(isTruthy),
};

/** The values that parallel branches come to together, whichever of them finished first. */
export function merged(links: Link[], keys: string[], outputsOf: (node: string) => JsonObject): JsonObject {
  const entries = keys.flatMap((key) => {
    const ruleOf = ({ merge = {} }: Link): MergeRule | undefined =>
      Object.hasOwn(merge, key) ? merge[key] : undefined;
    const link = links.findLast(ruleOf) ?? links.at(-1);
    if (link === undefined) return [];
    const values = branchesOf(link)
      .toSorted()
      .map(outputsOf)
      .flatMap((outputs) => (Object.hasOwn(outputs, key) && outputs[key] !== null ? [outputs[key]] : []));
    return values.length > 0 ? [[key, RULES[ruleOf(link) ?? "last"](values)]] : [];
  });
  return Object.fromEntries(entries);
}

function extreme(choose: typeof Math.min, values: unknown[]): number | null {
  const numbers = values.map(asNumber).filter(Number.isFinite);
  return numbers.length > 0 ? choose(...numbers) : null;
}
