import { asc, eq } from "drizzle-orm";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import { KIND_DEFAULTS, type ProviderKind } from "./known.ts";
import type { Provider } from "./schemas.ts";
import { type ProviderRow, providers } from "./tables.ts";

/** These need no record, so that agents can be saved before any key is. */
const WITHOUT_RECORD: [string, ProviderKind][] = [
  ["claude", "anthropic"],
  ["codex", "openai"],
];

/** The organization's records, oldest first, and then the names that need none. As an admin sees them. */
export async function providersOf(env: Env, organizationId: string): Promise<Provider[]> {
  const rows = await database(env)
    .select()
    .from(providers)
    .where(eq(providers.organizationId, organizationId))
    .orderBy(asc(providers.createdAt), asc(providers.name));
  const blank = { baseUrl: null, defaultModel: null, sealedKey: null };
  const unrecorded = WITHOUT_RECORD.filter(([name]) => !rows.some((row) => row.name === name));
  return [
    ...rows.map((row) => viewOf(row, true)),
    ...unrecorded.map(([name, kind]) => viewOf({ name, kind, ...blank }, false)),
  ];
}

/** The oldest that is set up, and preferably one that has a default model. */
export function firstSetUp(all: Provider[]): Provider | undefined {
  const ready = all.filter((provider) => provider.isSetUp);
  return ready.find(({ defaultModel }) => defaultModel !== null) ?? ready[0];
}

export function isSetUp({ baseUrl, sealedKey }: Pick<ProviderRow, "baseUrl" | "sealedKey">): boolean {
  return sealedKey !== null || baseUrl !== null;
}

/** An empty name stands for every provider. `ready` is one that could be used instead. */
export function notSetUp(name: string, ready?: Provider): ApiError {
  const cause = name === "" ? "No model provider is set up." : `The model provider "${name}" is not set up.`;
  const remedy = `An admin can add ${name === "" ? "one" : "it"} under Settings > Models, or with PUT /api/providers/${name || "<name>"}.`;
  const alternative = ready ? ` Or change the agent's or the chat's provider to "${ready.name}".` : "";
  return new ApiError(400, "provider_not_set_up", `${cause} ${remedy}${alternative}`, "provider");
}

export function noDefaultModel(name: string): ApiError {
  const remedy = "Choose a model, or have an admin set a default under Settings > Models.";
  return new ApiError(400, "invalid_model", `The model provider "${name}" has no default model. ${remedy}`, "model");
}

function viewOf(
  row: Pick<ProviderRow, "name" | "kind" | "baseUrl" | "defaultModel" | "sealedKey">,
  hasRecord: boolean,
): Provider {
  const { name, kind, baseUrl, sealedKey } = row;
  const defaultModel = row.defaultModel ?? KIND_DEFAULTS[kind].model;
  return { name, kind, isSetUp: isSetUp(row), defaultModel, hasRecord, baseUrl, hasApiKey: sealedKey !== null };
}
