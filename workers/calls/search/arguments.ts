import { asObject, isObject, type JsonObject } from "../../platform/json.ts";
import { ErrorCode, type Reply, toolErrorText } from "../../upstream/index.ts";
import { relax } from "./relaxed-schema.ts";

/** At worst, each part of a schema meets each part of the arguments. */
const MOST_MEETINGS = 200_000;
const CHARACTERS_PER_PART = 256;
/** The validator repeats a key in the location of everything under it. */
const LONGEST_KEY = 128;
const FAULT_LENGTH = 1000;

/** How the official SDKs and pydantic begin a refusal. */
const REFUSAL = /input validation error|invalid (arguments|param)|validation errors? for/i;
const OTHER_COMPLAINT = /unknown tool|no such tool|not found|requestState|no longer waiting/i;

/** What is certainly wrong with the arguments. Whatever cannot be told quickly is left for the server to judge. */
export async function findFault(inputSchema: unknown, given: JsonObject): Promise<string | undefined> {
  const schema = relax(asObject(inputSchema));
  if (countParts(schema) * countParts(given) > MOST_MEETINGS) return undefined;
  const { CfWorkerJsonSchemaValidator } = await import("@modelcontextprotocol/server/validators/cf-worker");
  try {
    const validate = new CfWorkerJsonSchemaValidator().getValidator(plainCopyOf(schema));
    return validate(plainCopyOf(given)).errorMessage?.slice(0, FAULT_LENGTH).toWellFormed();
  } catch {
    return undefined;
  }
}

/** Servers refuse arguments with a protocol error, or with a result that only its words mark as such. */
export function refusesArguments({ result, error }: Reply): boolean {
  if (error) return error.code === ErrorCode.invalidParams && !OTHER_COMPLAINT.test(error.message);
  const text = toolErrorText(result);
  return text !== undefined && REFUSAL.test(text.slice(0, FAULT_LENGTH));
}

/** Infinite as soon as there are too many. */
function countParts(root: unknown): number {
  const parts = [root];
  let extra = 0;
  for (const part of parts) {
    if (typeof part === "string") extra += part.length / CHARACTERS_PER_PART;
    if (isObject(part) && Object.keys(part).some((key) => key.length > LONGEST_KEY)) return Infinity;
    const children = Array.isArray(part) ? part : Object.values(asObject(part));
    if (parts.length + children.length + extra > MOST_MEETINGS) return Infinity;
    for (const child of children) parts.push(child);
  }
  return parts.length + extra;
}

/** With doubles for exact numbers, and without prototypes, since the validator looks for properties with `in`. */
function plainCopyOf(value: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(value), (_, part) => (isObject(part) ? Object.setPrototypeOf(part, null) : part));
}
