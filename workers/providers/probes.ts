import { type Member, requireAdmin } from "../accounts/index.ts";
import { inMebibytes, readText } from "../platform/body.ts";
import type { Env } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import { asObject } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import { mask } from "../platform/quoting.ts";
import { askModel } from "./ask.ts";
import { connectTo, findRecord } from "./connection.ts";
import { ModelFailure } from "./failure.ts";
import { readProvider } from "./providers.ts";
import { notSetUp } from "./roster.ts";
import { ModelName, type ProviderTest } from "./schemas.ts";

/** Asks the provider each time. */
export async function listModels(env: Env, member: Member, name: string): Promise<string[]> {
  if (!(await readProvider(env, member, name)).isSetUp) throw notSetUp(name);
  return inTime(name, (signal) => fetchModels(env, member, name, signal)).catch((error) => {
    if (!(error instanceof ModelFailure)) throw error;
    // A 503 invites another try, which does not mend a wrong key or URL.
    throw new ApiError(error.kind === "passing" ? 503 : 409, "provider_failed", error.message);
  });
}

/** A list proves less than an answer: OpenRouter gives it to anybody, and Workers AI has none. */
export async function testProvider(env: Env, member: Member, name: string): Promise<ProviderTest> {
  requireAdmin(member, "test a model provider");
  const { defaultModel } = await readProvider(env, member, name);
  const model = (await findRecord(env, member.organizationId, name))?.defaultModel;
  try {
    if (model) {
      await inTime(name, (signal) => hearFirstWord(env, member, { provider: name, model, signal }));
      return { ok: true, message: `${model} answered.` };
    }
    const { length } = await inTime(name, (signal) => fetchModels(env, member, name, signal));
    const advice =
      defaultModel === null ? " Give it a default model, so that a chat can start without choosing one." : "";
    return { ok: true, message: `It lists ${length} ${length === 1 ? "model" : "models"}.${advice}` };
  } catch (error) {
    if (error instanceof ModelFailure) return { ok: false, message: error.message };
    throw error;
  }
}

async function fetchModels(env: Env, member: Member, name: string, signal: AbortSignal): Promise<string[]> {
  const { kind, baseUrl, secrets, send } = await connectTo(env, member, name);
  // Anthropic's pages have 20 models unless asked for more.
  const response = await (kind === "anthropic"
    ? send(`${baseUrl}/models?limit=1000`, { signal, headers: { "anthropic-version": "2023-06-01" } })
    : send(`${baseUrl}/models`, { signal }));
  const text = await readText(response, limits.modelListBytes).catch(() => "");
  if (text === undefined) {
    const limit = inMebibytes(limits.modelListBytes);
    throw new ModelFailure("lasting", `The provider "${name}" sent a list that is larger than the limit of ${limit}.`);
  }
  const { data } = asObject(await Promise.try(JSON.parse, text).catch(() => undefined));
  if (!Array.isArray(data)) {
    throw new ModelFailure("lasting", `The provider "${name}" did not answer with a list of models. Check its URL.`);
  }
  const ids = data.flatMap((entry) => ModelName.safeParse(asObject(entry).id).data ?? []);
  return [...new Set(ids.map((id) => mask(secrets, id)))].sort().slice(0, limits.modelsPerProvider);
}

/** Hangs up as soon as the model speaks, since a small one may go on for minutes. */
async function hearFirstWord(
  env: Env,
  member: Member,
  { signal, ...runtime }: { provider: string; model: string; signal: AbortSignal },
): Promise<void> {
  const heard = new AbortController();
  await askModel(env, member, {
    ...runtime,
    reasoningEffort: null,
    system: "",
    messages: [{ role: "user", text: "Say OK." }],
    tools: [],
    signal: AbortSignal.any([signal, heard.signal]),
    onDelta: () => heard.abort(),
  }).catch((error) => {
    if (!heard.signal.aborted) throw error;
  });
}

async function inTime<Result>(name: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const signal = AbortSignal.timeout(limits.providerTestSeconds * 1000);
  return work(signal).catch((error) => {
    const late = `The provider "${name}" did not answer within ${limits.providerTestSeconds} seconds.`;
    throw signal.aborted ? new ModelFailure("passing", late) : error;
  });
}
