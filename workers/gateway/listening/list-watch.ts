import { digest } from "../../platform/digest.ts";
import { CHANGING_LISTS, LIST_KINDS, LISTS } from "../../upstream/index.ts";
import type { Endpoint } from "../endpoint.ts";
import { serializedList } from "../lists.ts";

export type ChangingList = (typeof CHANGING_LISTS)[number];

const PART_LENGTH = 12;

/** A short hash of each list as this caller sees it, so that they hear only of changes that concern them. */
export async function fingerprint(endpoint: Endpoint): Promise<string> {
  const parts: string[] = [];
  for (const list of CHANGING_LISTS) {
    let hash = "";
    for (const kind of LIST_KINDS.filter((each) => LISTS[each].capability === list)) {
      hash = digest(hash + (await serializedList(endpoint, kind, "modern")).hash);
    }
    parts.push(hash.slice(0, PART_LENGTH));
  }
  return parts.join(".");
}

export function changedLists(before: string, after: string): ChangingList[] {
  const [old, current] = [before.split("."), after.split(".")];
  return CHANGING_LISTS.filter((_, at) => old[at] !== current[at]);
}
