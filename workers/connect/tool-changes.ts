import type { Member } from "../accounts/index.ts";
import type { Env } from "../platform/env.ts";
import type { Server } from "../servers/schemas.ts";
import type { Acceptance, ToolChange, ToolChangeQuery } from "./schemas.ts";
import { readServer } from "./server-views.ts";

export async function listToolChanges(
  _env: Env,
  _member: Member,
  _id: string,
  _query: ToolChangeQuery,
): Promise<{ page: ToolChange[]; nextCursor?: string }> {
  return { page: [] };
}

export async function acceptToolChanges(env: Env, member: Member, id: string, _input: Acceptance): Promise<Server> {
  return readServer(env, member, id);
}
