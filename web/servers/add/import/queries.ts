import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import type { InferRequestType, InferResponseType } from "hono/client";
import { api, unwrap } from "../../../api/client.ts";
import { refreshServers } from "../../mutations.ts";

export type ImportRequest = InferRequestType<typeof api.mcp.import.$post>["json"];
export type ImportResult = InferResponseType<typeof api.mcp.import.$post, 200 | 201>;
export type Imported = ImportResult["servers"][number];
export type Skipped = ImportResult["skipped"][number];

/** A preview is a mutation too, so that no cache keeps the text, which holds secrets. */
export function useImport(): UseMutationResult<ImportResult, Error, ImportRequest> {
  return useMutation({
    mutationFn: (json) => unwrap(api.mcp.import.$post({ json })),
    onSuccess: (_result, { dryRun }) => (dryRun ? undefined : refreshServers()),
  });
}
