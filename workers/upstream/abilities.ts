import { asObject, isObject, type JsonObject } from "../platform/json.ts";
import type { Connection } from "./connection.ts";
import { ErrorCode, type Invocation, type Reply } from "./protocol.ts";

/** A kind of question that a client can answer: the part of its capabilities that Patchbay can relay. */
export type Ability = "elicitation.form" | "elicitation.url" | "sampling" | "sampling.tools" | "roots";

/** What a legacy session declares. Told of roots, a server would ask at once, and keep them for all of its clients. */
export const SESSION_ABILITIES: Ability[] = ["elicitation.form", "elicitation.url", "sampling", "sampling.tools"];

/** What a legacy server can have of a caller. Members share a process, so none of them may set its roots. */
export function carriedToLegacy({ transport }: Connection, abilities: Ability[]): Ability[] {
  return transport === "stdio" ? abilities.filter((each) => each !== "roots") : abilities;
}

export function abilitiesIn({ elicitation, sampling, roots }: JsonObject): Ability[] {
  const abilities: Ability[] = [];
  // An `elicitation` that names no mode is the older way to say "form".
  if (isObject(elicitation) && (elicitation.form || !elicitation.url)) abilities.push("elicitation.form");
  if (asObject(elicitation).url) abilities.push("elicitation.url");
  if (isObject(sampling)) abilities.push("sampling");
  if (asObject(sampling).tools) abilities.push("sampling.tools");
  if (isObject(roots)) abilities.push("roots");
  return abilities;
}

export function capabilitiesFor(abilities: Ability[]): JsonObject {
  const capabilities: Record<string, JsonObject> = {};
  for (const ability of abilities) {
    const [name = "", part] = ability.split(".");
    capabilities[name] = { ...capabilities[name], ...(part && { [part]: {} }) };
  }
  return capabilities;
}

export function canAnswer(abilities: Ability[], question: Invocation): boolean {
  const needed = abilityFor(question);
  return needed !== undefined && abilities.includes(needed);
}

/** A legacy server's error, after a question that the caller did not declare, as the modern era words it. */
export function namingMissingAbility(reply: Reply, missing: Ability | undefined): Reply {
  if (reply.error === undefined || missing === undefined) return reply;
  const data = { requiredCapabilities: capabilitiesFor([missing]) };
  return { error: { code: ErrorCode.missingCapability, message: reply.error.message, data } };
}

export function abilityFor({ method, params }: Invocation): Ability | undefined {
  switch (method) {
    case "elicitation/create":
      return params.mode === "url" ? "elicitation.url" : "elicitation.form";
    case "sampling/createMessage":
      return params.tools === undefined ? "sampling" : "sampling.tools";
    default:
      return method === "roots/list" ? "roots" : undefined;
  }
}
