import type { Member } from "../accounts/index.ts";
import type { Env } from "../platform/env.ts";
import type { Health } from "./schemas.ts";

export async function viewHealth(_env: Env, _member: Member, _id: string): Promise<Health> {
  return { intervalSeconds: 300, uptime: null, hours: [], checks: [], incidents: [] };
}
