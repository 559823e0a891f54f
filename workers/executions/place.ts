import type { Member } from "../accounts/index.ts";
import type { Env } from "../platform/env.ts";
import type { Place, PlaceChoice } from "./schemas.ts";

/** The repository and the workspace that a request names, if the member may use them. */
export async function resolvePlace(_env: Env, _member: Member, _choice: PlaceChoice): Promise<Place | null> {
  return null;
}

/** The `needs` of the System Tools that an agent's list gives it in this place. */
export function systemAbilities(_systemTools: string[], _place: Place | null): Set<string> {
  return new Set();
}

/** What the model is told of where it works. */
export function describePlace(_place: Place | null): string {
  return "";
}
