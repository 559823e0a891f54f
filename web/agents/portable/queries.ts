import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { InferRequestType, InferResponseType } from "hono/client";
import { api, unwrap } from "../../api/client.ts";
import { agentApi, refreshAgents } from "../queries.ts";

const importApi = api.agents.import;

export type Bundle = InferRequestType<typeof importApi.json.$post>["json"];
export type BundleOutcome = InferResponseType<typeof importApi.json.$post, 200>;
export type RepositoryPreview = InferResponseType<typeof importApi.preview.$post, 200>;
export type Verdict = RepositoryPreview["verdicts"][number];
export type Creation = Extract<Verdict, { kind: "create" }>;
export type ToolAccess = Creation["access"];
export type ResyncPreview = InferResponseType<typeof agentApi.resync.preview.$post, 200>;

/** What an import of either kind did. */
export type Outcome = { created: string[]; createdTeams?: string[]; skipped: { name: string; message: string }[] };

/** A preview must not change while it is read, so it is fetched when it opens and when someone asks, and never kept. */
function usePreview<Data>(key: string[], queryFn: () => Promise<Data>): UseQueryResult<Data> {
  return useQuery({
    queryKey: ["import-preview", ...key],
    queryFn,
    gcTime: 0,
    staleTime: "static",
  });
}

/** `id` tells one chosen file from the next. */
export function useBundlePreview(id: string, bundle: Bundle): UseQueryResult<BundleOutcome> {
  const json = { ...bundle, dryRun: true, previewToken: undefined };
  return usePreview(["bundle", id], () => unwrap(importApi.json.$post({ json })));
}

export function useRepositoryPreview(repoId: string): UseQueryResult<RepositoryPreview> {
  return usePreview(["repository", repoId], () => unwrap(importApi.preview.$post({ json: { repoId } })));
}

export function useResyncPreview(name: string): UseQueryResult<ResyncPreview> {
  return usePreview(["resync", name], () => unwrap(agentApi.resync.preview.$post({ param: { name } })));
}

async function refreshed<Answer>(change: Promise<Answer>): Promise<Answer> {
  const answer = await change;
  await refreshAgents();
  return answer;
}

export function importBundle(bundle: Bundle, previewToken: string): Promise<Outcome> {
  return refreshed(unwrap(importApi.json.$post({ json: { ...bundle, dryRun: false, previewToken } })));
}

export function importFiles(repoId: string, chosen: Creation[]): Promise<Outcome> {
  const previewTokens = Object.fromEntries(chosen.map(({ agent, previewToken }) => [agent.name, previewToken]));
  const agentNames = chosen.map(({ agent }) => agent.name);
  return refreshed(unwrap(importApi.$post({ json: { repoId, agentNames, previewTokens } })));
}

export function resync({ name, previewToken }: ResyncPreview): Promise<unknown> {
  return refreshed(unwrap(agentApi.resync.$post({ param: { name }, json: { previewToken } })));
}
