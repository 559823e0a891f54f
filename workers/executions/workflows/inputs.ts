import { invalidField } from "../../platform/errors.ts";
import { isObject, type JsonObject } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import type { Definition, InputField } from "./definition.ts";
import { lookUp } from "./values.ts";

/** The input with its defaults filled in. An empty text counts as not given. */
export function checkInput({ input }: Definition, given: JsonObject): JsonObject {
  const fields = new Map(Object.entries(input ?? {}));
  if (JSON.stringify(given).length > limits.promptLength) {
    throw invalidField("input", `must have at most ${limits.promptLength} characters as JSON.`);
  }
  const stray = Object.keys(given).find((name) => !fields.has(name));
  if (stray !== undefined) {
    const known = [...fields.keys()].join(", ") || "none";
    throw invalidField(`input.${stray.slice(0, 64)}`, `is not among the workflow's inputs, which are: ${known}.`);
  }
  const entries = [...fields].flatMap(([name, field]) => {
    const own = lookUp(given, [name]) ?? "";
    const value = typeof own === "string" && own.trim() === "" ? (field.default ?? undefined) : own;
    const problem = value === undefined ? field.required && "must be given." : problemOfInput(field, value);
    if (problem) throw invalidField(`input.${name}`, problem);
    return value === undefined ? [] : [[name, value]];
  });
  return Object.fromEntries(entries);
}

export function problemOfInput({ type = "string", enum: choices }: InputField, value: unknown): string | false {
  if (choices) return !choices.some((each) => each === value) && `must be one of: ${choices.join(", ")}.`;
  if (type === "array") return !Array.isArray(value) && "must be a list.";
  if (type === "object") return !isObject(value) && "must be an object.";
  const wanted = type === "text" ? "string" : type;
  return typeof value !== wanted && `must be a ${wanted}.`;
}
