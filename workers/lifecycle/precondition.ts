import { type SQL, sql } from "drizzle-orm";
import type { Member } from "../accounts/index.ts";
import { members } from "../accounts/tables.ts";

export function stillHoldsRole({ id, role }: Pick<Member, "id" | "role">): SQL {
  return sql`exists (select 1 from ${members} where ${members.id} = ${id} and ${members.role} = ${role})`;
}
