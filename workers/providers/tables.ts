import { integer, primaryKey, real, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { inOrganization, members } from "../accounts/tables.ts";
import { PROVIDER_KINDS } from "./known.ts";

export const providers = sqliteTable(
  "providers",
  {
    ...inOrganization,
    id: text("id").primaryKey(),
    name: text("name").notNull(),
    kind: text("kind", { enum: PROVIDER_KINDS }).notNull(),
    /** Null is the vendor's own. */
    baseUrl: text("base_url"),
    defaultModel: text("default_model"),
    sealedKey: text("sealed_key"),
    enteredBy: text("entered_by").references(() => members.id, { onDelete: "set null" }),
    createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [uniqueIndex("providers_by_name").on(table.organizationId, table.name)],
);

export type ProviderRow = typeof providers.$inferSelect;

/** What an organization adds to the shipped price list, or puts in place of one of its entries. */
export const modelPrices = sqliteTable(
  "model_prices",
  {
    ...inOrganization,
    model: text("model").notNull(),
    input: real("input"),
    output: real("output"),
    cacheRead: real("cache_read"),
    cacheWrite: real("cache_write"),
    contextTokens: integer("context_tokens"),
  },
  (table) => [primaryKey({ columns: [table.organizationId, table.model] })],
);
