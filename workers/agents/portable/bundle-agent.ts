import { isAdmin } from "../../accounts/index.ts";
import { ApiError, invalidField } from "../../platform/errors.ts";
import { isObject } from "../../platform/json.ts";
import { describeIssue } from "../../platform/routing.ts";
import { DEFAULT_MODEL } from "../../providers/index.ts";
import type { Roster } from "../roster.ts";
import { checkRuntime } from "../runtime.ts";
import { AgentDefinition, AgentSettings, type NewAgent } from "../schemas.ts";
import { seesGroup } from "../tool-access.ts";
import type { BundleEntry } from "./allen.ts";

/** An agent is none the wider without these, so a bad one is dropped. Any other bad field keeps the agent out. */
const DISPENSABLE = [
  ...(["displayName", "description", "type", "icon", "color"] as const),
  ...(["personality", "capabilities", "canTrigger", "pinnedMcpTools"] as const),
];
const RULES = ["disabledMcpTools", "allowedMcpTools", "pinnedMcpTools"] as const;
/** Unknown fields are dropped, and an agent is the wider without one of these. */
const LIMITING = ["disabledMcpTools", "disabledAllenMcpTools", "allowedMcpTools", "planMode"];

const Definition = AgentDefinition.strip();

/** What this member can store of a bundle's agent. Its notes gain whatever is left out or lowered. */
export function definitionOf(roster: Roster, entry: BundleEntry): NewAgent {
  const { fields, notes } = entry;
  refuseMisspelledLimits(entry);
  for (const field of DISPENSABLE) {
    const [issue] = AgentSettings.shape[field].safeParse(fields[field]).error?.issues ?? [];
    if (issue === undefined) continue;
    notes.push(`${field}: left out (${issue.message.replace(/\.$/, "")}).`);
    delete fields[field];
  }
  if (fields.system === undefined || (typeof fields.system === "string" && fields.system.trim() === "")) {
    fields.system = `You are ${fields.displayName ?? fields.name}. ${fields.description ?? ""}`.trim();
    notes.push("system: the bundle has no instructions for it, so its name and description stand in.");
  }
  lowerRuntime(roster, entry);
  narrowAccess(roster, entry);

  const { data, error } = Definition.safeParse(fields);
  if (error) throw describeIssue(error.issues[0]);
  return data;
}

function refuseMisspelledLimits({ fields }: BundleEntry): void {
  const lettersOf = (name: string): string => name.replace(/[-_\s]/g, "").toLowerCase();
  for (const written of Object.keys(fields)) {
    const meant = LIMITING.find((field) => field !== written && lettersOf(field) === lettersOf(written));
    if (meant) throw invalidField(written, `must be spelled ${meant}.`);
  }
}

/** Settings that no export can hold. They refuse the whole bundle, as they do in Allen. */
export function requireSoundRuntime({ providers }: Roster, { fields }: BundleEntry, place: string): void {
  const refuse = (code: string, field: string, problem: string): never => {
    throw new ApiError(400, code, `${place}.${field}: ${problem}`, `${place}.${field}`);
  };
  const { reasoningEffort = "off", planMode = false, provider } = fields;
  if (!isAboveHigh(reasoningEffort) && !AgentSettings.shape.reasoningEffort.safeParse(reasoningEffort).success) {
    refuse("invalid_reasoning_effort", "reasoningEffort", "must be off, low, medium, high, xhigh, max or ultra.");
  }
  if (typeof planMode !== "boolean") refuse("invalid_plan_mode", "planMode", "must be true or false.");
  const settings = { provider: String(provider), model: "", reasoningEffort: null, planMode: planMode === true };
  const problem = checkRuntime(settings, providers).find(({ field }) => field === "planMode");
  if (problem) throw new ApiError(400, problem.code, `${place}.${problem.message}`, `${place}.${problem.field}`);
}

function isAboveHigh(effort: unknown): boolean {
  return effort === "xhigh" || effort === "max" || effort === "ultra";
}

function lowerRuntime({ providers }: Roster, { fields, notes }: BundleEntry): void {
  if (typeof fields.provider === "string" && !providers.some(({ name }) => name === fields.provider)) {
    const instead = `${DEFAULT_MODEL.provider} with ${DEFAULT_MODEL.model}`;
    notes.push(`provider: Patchbay does not know "${fields.provider.slice(0, 64)}", so it becomes ${instead}.`);
    Object.assign(fields, DEFAULT_MODEL);
  }
  const { provider = DEFAULT_MODEL.provider, model = "", reasoningEffort: written } = fields;
  if (!isAboveHigh(written) || typeof provider !== "string" || typeof model !== "string") return;
  const allowsMax = checkRuntime({ provider, model, reasoningEffort: "max", planMode: false }, providers).length === 0;
  fields.reasoningEffort = allowsMax && written !== "xhigh" ? "max" : "high";
  if (fields.reasoningEffort === written) return;
  const reason = written === "max" ? "it needs a Claude Opus model" : "Patchbay has no such level";
  notes.push(`reasoningEffort: ${written} is lowered to ${fields.reasoningEffort}, because ${reason}.`);
}

function narrowAccess(roster: Roster, { fields, notes }: BundleEntry): void {
  if (Array.isArray(fields.tools) && fields.tools.length > 0 && !isAdmin(roster.member)) {
    fields.tools = [];
    notes.push("tools: not granted, because only an admin can give System Tools.");
  }
  const missing = new Set<string>();
  const keep = (name: unknown, isThere: (name: string) => boolean): boolean => {
    if (typeof name !== "string" || isThere(name)) return true;
    missing.add(name);
    return false;
  };
  if (Array.isArray(fields.externalMcpServers)) {
    const isVisible = (name: string): boolean => roster.servers.get(name)?.isVisible === true;
    fields.externalMcpServers = fields.externalMcpServers.filter((name) => keep(name, isVisible));
  }
  for (const field of RULES) {
    const rules = fields[field];
    if (!isObject(rules)) continue;
    const kept = Object.entries(rules).filter(([name]) => keep(name, (group) => seesGroup(roster, group)));
    fields[field] = Object.fromEntries(kept);
  }
  if (missing.size > 0) {
    notes.push(`${[...missing].join(", ")}: you have no such server, so it is left out, with the rules for its tools.`);
  }
}
