import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { InferResponseType } from "hono/client";
import { api, unwrap } from "../../api/client.ts";
import type { Server } from "../queries.ts";

export type Preset = InferResponseType<typeof api.mcp.presets.$get, 200>[number];
export type Method = Preset["methods"][number];

const presets = {
  queryKey: ["presets"],
  queryFn: (): Promise<Preset[]> => unwrap(api.mcp.presets.$get()),
  staleTime: Number.POSITIVE_INFINITY,
};

export function usePresets(): UseQueryResult<Preset[]> {
  return useQuery(presets);
}

/** Nothing for a record of another source, while the catalog loads, or once its preset has left the catalog. */
export function usePresetOf({ source }: Server): { preset?: Preset; method?: Method } {
  const own = source?.kind === "preset" ? source : undefined;
  const preset = useQuery({ ...presets, enabled: own !== undefined }).data?.find(
    ({ name }) => name === own?.presetName,
  );
  return { preset, method: preset?.methods.find(({ id }) => id === own?.method) };
}
