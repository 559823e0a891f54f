import { and, eq, getTableColumns, inArray, ne, type SQL } from "drizzle-orm";
import { type Member, requireAdmin } from "../accounts/index.ts";
import { audit, CHANGED_A_ROW } from "../activity/index.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { invalidField, limitReached, notFound } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { findRecord } from "./connection.ts";
import type { Usage } from "./conversation.ts";
import { KIND_DEFAULTS } from "./known.ts";
import type { Price, PriceSettings } from "./schemas.ts";
import { SHIPPED_PRICES } from "./shipped-prices.ts";
import { modelPrices } from "./tables.ts";

type ModelFacts = {
  contextTokens: number;
  /** In US dollars. Null if the price list lacks the model. */
  costOf(usage: Usage): number | null;
};

const MANAGE = "change the price list";
/** A snapshot, such as `claude-haiku-4-5-20251001`, costs what its model does. */
const SNAPSHOT_DATE = /-\d{4}-?\d\d-?\d\d$/;

export async function modelFacts(
  env: Env,
  organizationId: string,
  { provider, model }: { provider: string; model: string },
): Promise<ModelFacts> {
  const names = [model, model.replace(SNAPSHOT_DATE, "")];
  const [own, record] = await Promise.all([
    ownPrices(env, organizationId, inArray(modelPrices.model, names)),
    findRecord(env, organizationId, provider),
  ]);
  const [price] = names.flatMap((name) => own.find((each) => each.model === name) ?? SHIPPED_PRICES.get(name) ?? []);
  return {
    contextTokens: price?.contextTokens ?? KIND_DEFAULTS[record?.kind ?? "openai-compatible"].contextTokens,
    costOf: (usage) => (price ? costAt(price, usage) : null),
  };
}

export async function listPrices(env: Env, organizationId: string): Promise<Price[]> {
  const own = (await ownPrices(env, organizationId)).map(viewOfOwn);
  const shipped = [...SHIPPED_PRICES.values()]
    .filter(({ model }) => !own.some((each) => each.model === model))
    .map((price): Price => ({ ...price, origin: "shipped" }));
  return [...own, ...shipped].sort((a, b) => (a.model < b.model ? -1 : 1));
}

export async function putPrice(env: Env, member: Member, price: PriceSettings): Promise<Price> {
  requireAdmin(member, MANAGE);
  const { organizationId } = member;
  const { model, input, output } = price;
  if ((input === null) !== (output === null)) {
    throw invalidField(input === null ? "input" : "output", "is needed too. A free model has the price 0.");
  }
  const db = database(env);
  const others = and(eq(modelPrices.organizationId, organizationId), ne(modelPrices.model, model));
  if ((await db.$count(modelPrices, others)) >= limits.pricesPerOrganization) {
    throw limitReached(`An organization can have ${limits.pricesPerOrganization} prices of its own.`);
  }
  await db.batch([
    db
      .insert(modelPrices)
      .values({ organizationId, ...price })
      .onConflictDoUpdate({ target: [modelPrices.organizationId, modelPrices.model], set: price }),
    audit(env, member, { action: "price.updated", target: { id: model, name: model } }),
  ]);
  return viewOfOwn(price);
}

/** A shipped entry of that name counts again. */
export async function deletePrice(env: Env, member: Member, model: string): Promise<void> {
  requireAdmin(member, MANAGE);
  const db = database(env);
  const isMeant = and(eq(modelPrices.organizationId, member.organizationId), eq(modelPrices.model, model));
  const [deleted] = await db.batch([
    db.delete(modelPrices).where(isMeant).returning({ model: modelPrices.model }),
    audit(env, member, { action: "price.deleted", target: { id: model, name: model }, onlyIf: CHANGED_A_ROW }),
  ]);
  if (deleted.length === 0) throw notFound("price of the organization's own");
}

function costAt({ input, output, cacheRead, cacheWrite }: PriceSettings, usage: Usage): number | null {
  if (input === null || output === null) return null;
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = usage;
  const fresh = (inputTokens - cacheReadTokens - cacheWriteTokens) * input;
  const cached = cacheReadTokens * (cacheRead ?? input) + cacheWriteTokens * (cacheWrite ?? input);
  return (fresh + cached + outputTokens * output) / 1_000_000;
}

function ownPrices(env: Env, organizationId: string, condition?: SQL): Promise<PriceSettings[]> {
  const { organizationId: owner, ...columns } = getTableColumns(modelPrices);
  return database(env)
    .select(columns)
    .from(modelPrices)
    .where(and(eq(owner, organizationId), condition));
}

function viewOfOwn(price: PriceSettings): Price {
  return { ...price, origin: SHIPPED_PRICES.has(price.model) ? "changed" : "added" };
}
