import { isObject } from "../../platform/json.ts";

/** The parts of a dotted name, such as `nodes.review.verdict`. */
export type Path = string[];

/** A condition or a template that cannot be read, or whose result is too large. */
export class LanguageError extends Error {}

/** Only own fields and a `length` are found, so no name leads to a prototype. */
export function lookUp(value: unknown, path: Path): unknown {
  return path.reduce((at, key) => {
    if (typeof at === "string") return key === "length" ? at.length : undefined;
    return typeof at === "object" && at !== null && Object.hasOwn(at, key) ? Reflect.get(at, key) : undefined;
  }, value);
}

export function isTruthy(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

export function asText(value: unknown): string {
  return Array.isArray(value) || isObject(value) ? JSON.stringify(value, null, 2) : String(value ?? "");
}

/** Models often put a number in quotes. */
export function asNumber(value: unknown): number {
  if (typeof value === "string") return /^-?\d+(?:\.\d+)?$/.test(value) ? Number(value) : Number.NaN;
  return typeof value === "number" ? value : Number.NaN;
}
