import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { InferRequestType, InferResponseType } from "hono/client";
import { DEFAULT_MODEL } from "../../workers/providers/known.ts";
import { api, unwrap } from "../api/client.ts";
import { queryClient } from "../api/query-client.ts";

const providerApi = api.providers[":name"];
const priceApi = api["model-prices"];
const MODELS_FRESH_MS = 5 * 60 * 1000;

export type Provider = InferResponseType<typeof api.providers.$get, 200>[number];
export type Price = InferResponseType<typeof priceApi.$get, 200>[number];

export function useProviders(): UseQueryResult<Provider[]> {
  return useQuery({ queryKey: ["providers"], queryFn: () => unwrap(api.providers.$get()) });
}

/** What a form starts with: the shipped default, unless only another provider is ready to run. */
export function useDefaultModel(): { provider: string; model: string } {
  const ready = useProviders().data?.filter(({ isSetUp }) => isSetUp) ?? [];
  if (ready.some(({ name }) => name === DEFAULT_MODEL.provider)) return DEFAULT_MODEL;
  const other = ready.find(({ defaultModel }) => defaultModel);
  return other?.defaultModel ? { provider: other.name, model: other.defaultModel } : DEFAULT_MODEL;
}

/** Each fetch is a request to the provider, so none is made for one that is not set up, and none is repeated. */
export function useModels(provider: Provider | undefined): UseQueryResult<string[]> {
  const name = provider?.name ?? "";
  return useQuery({
    queryKey: ["provider-models", name],
    queryFn: () => unwrap(providerApi.models.$get({ param: { name } })),
    enabled: provider?.isSetUp === true,
    staleTime: MODELS_FRESH_MS,
    retry: false,
  });
}

export function usePrices(): UseQueryResult<Price[]> {
  return useQuery({ queryKey: ["providers", "prices"], queryFn: () => unwrap(priceApi.$get()) });
}

export async function saveProvider(
  name: string,
  json: InferRequestType<typeof providerApi.$put>["json"],
): Promise<void> {
  await unwrap(providerApi.$put({ param: { name: encodeURIComponent(name) }, json }));
  queryClient.removeQueries({ queryKey: ["provider-models", name] });
  await refresh();
}

export async function deleteProvider(name: string): Promise<void> {
  await unwrap(providerApi.$delete({ param: { name } }));
  await refresh();
}

export function testProvider(name: string): Promise<{ ok: boolean; message: string }> {
  return unwrap(providerApi.test.$post({ param: { name } }));
}

export async function savePrice(json: InferRequestType<typeof priceApi.$put>["json"]): Promise<void> {
  await unwrap(priceApi.$put({ json }));
  await refresh();
}

export async function deletePrice(model: string): Promise<void> {
  await unwrap(priceApi.$delete({ query: { model } }));
  await refresh();
}

function refresh(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["providers"] });
}
