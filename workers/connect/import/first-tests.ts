import type { Member } from "../../accounts/index.ts";
import type { Runtime } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import type { Server, ServerChanges } from "../../servers/schemas.ts";
import { updateServer } from "../records/update-server.ts";
import { listServers } from "../records/views.ts";
import { testAllWithPatience } from "../startups.ts";
import type { Accepted } from "./plan-entry.ts";
import type { Draft } from "./to-record.ts";

type Correction = { guess: keyof Draft["guesses"]; changes: ServerChanges; note: string };

const LOGIN: Omit<Correction, "guess"> = {
  changes: { auth: { type: "oauth2" } },
  note: "It asks for a login, so it now uses OAuth. Each member logs in to get its tools.",
};

/** By the code of the test that failed. */
const CORRECTIONS: Record<string, Correction> = {
  speaks_sse: { guess: "type", changes: { type: "sse" }, note: "Its test showed that it speaks SSE." },
  speaks_http: { guess: "type", changes: { type: "http" }, note: "Its test showed that it speaks Streamable HTTP." },
  needs_oauth: { guess: "auth", ...LOGIN },
  // Older servers refuse without naming their provider, and mcp-remote logs in to those too.
  needs_key: { guess: "wrappersLogin", ...LOGIN },
};

/**
 * Tests the new servers, and returns their records. A config seldom says whether a server wants a login or
 * which transport it speaks, since clients find that out by trying; so does this.
 */
export async function testNewServers(runtime: Runtime, member: Member, stored: Accepted[]): Promise<Server[]> {
  const enabled = stored.map(({ planned }) => planned.row).filter((row) => row.enabled);
  // Programs come last, since an install would use up the time in which a guess can be corrected.
  enabled.sort((a, b) => Number(a.type === "stdio") - Number(b.type === "stdio"));
  await testAllWithPatience(
    runtime,
    member,
    enabled.map(({ id }) => id),
  );

  const drafts = new Map(stored.map(({ planned, draft }) => [planned.row.id, draft]));
  const { page } = await listServers(runtime.env, member, {});
  const records: Server[] = [];
  // In turn, since each change reads with several connections.
  for (const server of page) {
    const draft = drafts.get(server.id);
    if (draft) records.push(await correct(runtime, member, server, draft));
  }
  return records;
}

async function correct(runtime: Runtime, member: Member, server: Server, draft: Draft): Promise<Server> {
  const correction = CORRECTIONS[server.lastErrorCode ?? ""];
  if (correction === undefined || !draft.guesses[correction.guess]) return server;
  try {
    const corrected = await updateServer(runtime, member, server.id, correction.changes);
    draft.notes.push(correction.note);
    return corrected;
  } catch (error) {
    // The server is stored all the same, and its failed test says what to change.
    if (error instanceof ApiError) return server;
    throw error;
  }
}
