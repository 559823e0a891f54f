import type { Member } from "../../accounts/index.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { ownOrigins } from "../../platform/origin.ts";
import { describeIssue } from "../../platform/routing.ts";
import { NewServer } from "../../servers/schemas.ts";
import { type PlannedServer, planServer } from "../records/create-server.ts";
import { isPatchbay, readEntry } from "./client-entry.ts";
import type { Found } from "./find-entries.ts";
import { type Inventory, requireAbsent } from "./present-already.ts";
import type { Choice } from "./schemas.ts";
import { type Draft, toRecord } from "./to-record.ts";

export type Setting = { env: Env; member: Member; inventory: Inventory; dryRun: boolean };
export type Accepted = { originalName: string; draft: Draft; planned: PlannedServer };

/** Lets a preview check the rest of a record whose own URL is not complete. Nothing connects to it. */
const STAND_IN_URL = "https://mcp.example.com/";
const TITLE_LENGTH = 100;

/** Checks an entry as adding it by hand would, and stores nothing. Throws an `ApiError` with the reason to skip it. */
export async function planEntry(setting: Setting, found: Found, name: string, choice: Choice = {}): Promise<Accepted> {
  const { env, member, inventory, dryRun } = setting;
  const given = Object.entries(choice.values ?? {}).filter(([, value]) => value !== "");
  const draft = toRecord(readEntry(found.settings), new Map(given));
  // The title keeps the entry's own name, by which a later import knows the server again.
  const title = name === found.name ? undefined : found.name.slice(0, TITLE_LENGTH) || undefined;
  const parsed = NewServer.safeParse({ ...draft.fields, name, title, mounts: choice.mounts });
  if (!parsed.success) throw describeIssue(parsed.error.issues[0]);
  const input = parsed.data;
  if (ownOrigins(env).includes(URL.parse(input.url ?? "")?.origin ?? "")) throw isPatchbay();

  const isIncomplete = draft.required.length > 0;
  requireAbsent(inventory, input, {
    title: title?.trim() ?? found.name,
    isIncomplete,
    isChosen: choice.name !== undefined,
  });
  if (isIncomplete && !dryRun) {
    const field = input.type === "stdio" ? "command" : "URL";
    throw new ApiError(400, "needs_values", `Its ${field} needs a value for ${draft.required.join(", ")}.`);
  }

  const url = isIncomplete ? input.url : undefined;
  const planned = await planServer(env, member, url ? { ...input, url: STAND_IN_URL } : input, { allowMissing: true });
  if (url) planned.row.url = url;
  return { originalName: found.name, draft, planned };
}
