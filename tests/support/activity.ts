import { expect } from "vitest";
import type { Json, Patchbay } from "./patchbay.ts";

/** Waits until `count` logged calls match `query`, and returns them oldest first. */
export async function loggedCalls({ api }: Pick<Patchbay, "api">, query: string, count = 1): Promise<Json[]> {
  let calls: Json[] = [];
  const read = async () => {
    calls = (await api("GET", `/api/activity?limit=1000&${query}`)).body;
    return calls;
  };
  await expect.poll(read).toHaveLength(count);
  return calls.toReversed();
}
