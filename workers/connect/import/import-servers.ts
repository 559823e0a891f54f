import type { Member } from "../../accounts/index.ts";
import { grantServers, requireOwnAgents } from "../../agents/index.ts";
import type { Runtime } from "../../platform/env.ts";
import { ApiError, invalidField } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import type { Server } from "../../servers/schemas.ts";
import { storeServer } from "../records/create-server.ts";
import { serverLimitOf } from "../records/server-limit.ts";
import { presentPlanned } from "../records/views.ts";
import { readConfig } from "./config-text.ts";
import { type Found, findEntries, findPrompts } from "./find-entries.ts";
import { testNewServers } from "./first-tests.ts";
import { serverNames } from "./names.ts";
import { type Accepted, planEntry } from "./plan-entry.ts";
import { takeInventory } from "./present-already.ts";
import type { ImportedServer, ImportRequest, ImportResult, Need, Skipped } from "./schemas.ts";

/** Each entry is stored whole or not at all, and none depends on another. */
export async function importServers(runtime: Runtime, member: Member, request: ImportRequest): Promise<ImportResult> {
  const { env } = runtime;
  const { dryRun = false, agents = [] } = request;
  if (agents.length > 0) await requireOwnAgents(env, member, agents, "agents");
  const config = readConfig(request.text, request.fileName);
  const found = findEntries(config);
  const choices = new Map(Object.entries(request.choices ?? {}));
  const entries = select(found, request);
  const names = serverNames(found.map(({ name }) => name));
  const setting = { env, member, dryRun, inventory: await takeInventory(env, member) };
  const limit = await serverLimitOf(env, member.organizationId);

  const accepted = new Map<string, Accepted>();
  const skipped: Skipped[] = [];
  for (const entry of entries) {
    const choice = choices.get(entry.name);
    const name = choice?.name ?? names.get(entry.name) ?? "";
    try {
      if (accepted.has(name)) throw new ApiError(409, "name_taken", `An earlier entry has the name "${name}".`);
      const plan = await planEntry(setting, entry, name, choice);
      // Storing checks this too, which a dry run does not get to.
      if (setting.inventory.byName.size + accepted.size >= limit.most) throw limit.refusal;
      if (!dryRun) await storeServer(env, member, plan.planned, "server.imported");
      accepted.set(name, plan);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      skipped.push(skip(entry.name, name, error));
    }
  }
  if (accepted.size === 0) return { servers: [], skipped };
  if (!dryRun && agents.length > 0)
    await grantServers(env, member, { agentNames: agents, serverNames: [...accepted.keys()] });

  const plans = [...accepted.values()];
  const rows = plans.map(({ planned }) => planned.row);
  const records = dryRun ? await presentPlanned(env, member, rows) : await testNewServers(runtime, member, plans);
  const byName = new Map(records.map((server) => [server.name, server]));
  const prompts = findPrompts(config);
  const servers = [...accepted].flatMap(([name, plan]) => {
    const server = byName.get(name);
    return server ? [present(server, plan, prompts)] : [];
  });
  return { servers, skipped };
}

function select(found: Found[], { only, choices = {}, dryRun }: ImportRequest): Found[] {
  if (found.length > limits.importEntries) {
    const problem = `text: has ${found.length} entries, and may have ${limits.importEntries}. Paste it in parts.`;
    throw new ApiError(413, "too_large", problem, "text");
  }
  const known = new Set(found.map(({ name }) => name));
  for (const [field, names] of Object.entries({ only: only ?? [], choices: Object.keys(choices) })) {
    const stray = names.find((name) => !known.has(name));
    if (stray !== undefined) throw invalidField(field, `the text has no entry named "${stray.slice(0, 100)}".`);
  }
  const wanted = new Set(only ?? known);
  if (!dryRun && wanted.size > limits.serversPerImport) {
    const problem = `One request imports at most ${limits.serversPerImport} entries, not ${wanted.size}. Choose some.`;
    throw new ApiError(413, "too_large", problem, "only");
  }
  return found.filter(({ name }) => wanted.has(name));
}

function skip(name: string, serverName: string, { code, status, message }: ApiError): Skipped {
  if (code === "already_present" || code === "is_patchbay" || code === "name_taken" || code === "needs_values")
    return { name, reason: message, code };
  // The unique index settles two imports at the same moment.
  if (code === "duplicate_name") {
    return { name, reason: `A server named "${serverName}" was added at the same moment.`, code: "name_taken" };
  }
  return { name, reason: message, code: status === 403 || code === "limit_reached" ? "not_allowed" : "invalid" };
}

function present(server: Server, { originalName, draft }: Accepted, prompts: Map<string, string>): ImportedServer {
  const need = (key: string, required: boolean): Need => {
    return { key, required, description: prompts.get(draft.madeOf.get(key) ?? key) ?? null };
  };
  const missing = server.credentialOrigins.filter(
    ({ key, origin }) => origin === "missing" && !draft.required.includes(key),
  );
  const needs = [...draft.required.map((key) => need(key, true)), ...missing.map(({ key }) => need(key, false))];
  return { ...server, originalName, notes: draft.notes, needs };
}
