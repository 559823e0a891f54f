import { ApiError, invalidField } from "../platform/errors.ts";
import type { JsonObject } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import type { Field, Wait } from "./schemas.ts";

/** The answer with its defaults filled in, or why it will not do. */
export function checkAnswer(wait: Wait | undefined, data: JsonObject): JsonObject | ApiError {
  if (wait === undefined || !("fields" in wait)) {
    return new ApiError(409, "not_waiting", "node: the execution is not waiting for this answer.", "node");
  }
  if (JSON.stringify(data).length > limits.promptLength) {
    return invalidField("data", `must have at most ${limits.promptLength} characters as JSON.`);
  }
  const stray = Object.keys(data).find((name) => !wait.fields.some((field) => field.name === name));
  if (stray !== undefined) return invalidField(`data.${stray.slice(0, 64)}`, "was not asked for.");

  const answers = new Map(Object.entries(data));
  for (const field of wait.fields) {
    const given = answers.get(field.name) ?? "";
    const value = typeof given === "string" && given.trim() === "" ? field.default : given;
    const problem = value === undefined ? field.required && "must be given." : problemOf(field, value);
    if (problem) return invalidField(`data.${field.name}`, problem);
    if (value === undefined) answers.delete(field.name);
    else answers.set(field.name, value);
  }
  return Object.fromEntries(answers);
}

function problemOf({ type, options = [] }: Field, value: unknown): string | false {
  if (type === "select") return !options.some((each) => each === value) && `must be one of: ${options.join(", ")}.`;
  const wanted = type === "text" ? "string" : type;
  return typeof value !== wanted && `must be a ${wanted}.`;
}
