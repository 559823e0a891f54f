import { and, eq, isNull, sql } from "drizzle-orm";
import type { Access } from "../access/index.ts";
import { checkRuntime, modelOf } from "../agents/index.ts";
import { agents } from "../agents/tables.ts";
import { database, isAmong } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { notFound } from "../platform/errors.ts";
import { firstSetUp, noDefaultModel, notSetUp, providersOf } from "../providers/index.ts";
import type { ResolvedRuntime, RuntimeOverrides, Source } from "./schemas.ts";
import type { Profile } from "./setup.ts";

/** In the order in which they count. */
export type Layers = Partial<Record<Source, RuntimeOverrides>>;

const SOURCES: Source[] = ["node", "chat", "agent", "default"];
/** Of the agents that a model is told it may spawn. */
const LISTED = { agents: 100, descriptionLength: 300 };

/** An agent as it is now, and its runtime settings as a layer. */
export async function readProfile(
  env: Env,
  access: Access,
  name: string,
): Promise<{ profile: Profile; defaults: RuntimeOverrides }> {
  const isMeant = and(eq(agents.id, access.snapshot.agents.get(name)?.id ?? ""), isNull(agents.deletedAt));
  const row = await database(env).select().from(agents).where(isMeant).get();
  if (row === undefined) throw notFound("agent");
  const { id, serverIds, disabledTools, allowedTools, systemTools, reasoningEffort, planMode } = row;
  const { provider, model } = row.origin === "system" ? modelOf(row, await providersOf(env, row.organizationId)) : row;
  const profile = {
    agent: { id, name },
    instructions: [row.system, row.personality].filter(Boolean).join("\n\n"),
    boundary: { serverIds, disabledTools, allowedTools },
    systemTools,
    spawnTargets: await describeAgents(env, row.spawnTargetIds),
  };
  return { profile, defaults: { provider, model, reasoningEffort, planMode } };
}

export async function describeAgents(env: Env, ids: string[]): Promise<Profile["spawnTargets"]> {
  const description = sql<string>`substr(${agents.description}, 1, ${LISTED.descriptionLength})`;
  const rows = await database(env)
    .select({ id: agents.id, name: agents.name, description })
    .from(agents)
    .where(and(isAmong(agents.id, ids), isNull(agents.deletedAt)))
    .orderBy(agents.name);
  return rows.map((row, index) => (index < LISTED.agents ? row : { ...row, description: "" }));
}

/** Each setting on its own, from the first layer that has it. Throws if the result cannot run. */
export async function resolveRuntime(env: Env, { member }: Access, layers: Layers): Promise<ResolvedRuntime> {
  function first<Field extends keyof RuntimeOverrides, Fallback>(
    field: Field,
    fallback: Fallback,
  ): { value: NonNullable<RuntimeOverrides[Field]> | Fallback; source: Source } {
    const source = SOURCES.find((each) => (layers[each]?.[field] ?? null) !== null) ?? "default";
    return { value: layers[source]?.[field] ?? fallback, source };
  }
  const providers = await providersOf(env, member.organizationId);
  const ready = firstSetUp(providers);
  const provider = first("provider", ready?.name ?? "");
  const record = providers.find(({ name }) => name === provider.value);
  if (record === undefined) throw notSetUp(provider.value, ready);
  const runtime = {
    provider,
    model: first("model", record.defaultModel ?? ""),
    reasoningEffort: first("reasoningEffort", null),
    planMode: first("planMode", false),
  };
  if (runtime.model.value === "") throw noDefaultModel(record.name);
  const [problem] = checkRuntime(valuesOf(runtime), providers);
  if (problem) throw problem;
  if (!record.isSetUp) throw notSetUp(record.name, ready);
  return runtime;
}

export function valuesOf({ provider, model, reasoningEffort, planMode }: ResolvedRuntime): {
  [Field in keyof ResolvedRuntime]: ResolvedRuntime[Field]["value"];
} {
  return {
    provider: provider.value,
    model: model.value,
    reasoningEffort: reasoningEffort.value,
    planMode: planMode.value,
  };
}
