import type { Member } from "../../accounts/index.ts";
import type { Runtime } from "../../platform/env.ts";
import type { ImportRequest, ImportResult } from "./schemas.ts";

export async function importServers(
  _runtime: Runtime,
  _member: Member,
  _request: ImportRequest,
): Promise<ImportResult> {
  return { servers: [], skipped: [] };
}
