import { and, eq } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { describeMoment, type Notice, notify } from "../../notifications/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { nudge } from "../../platform/live-updates.ts";
import { servers } from "../../servers/tables.ts";
import { logins } from "../tables.ts";
import { loginLink } from "./links.ts";
import type { LoginRef } from "./logins.ts";

type LiveLogin = LoginRef & { memberId: string; server: { id: string; name: string } };

/** Logins whose refusal this isolate has reported. A new key is a new login. */
const refused = new LRUCache<string, true>({ max: 10_000 });

export function findLiveLogin(env: Env, id: string): Promise<LiveLogin | undefined> {
  const { organizationId, memberId } = logins;
  return database(env)
    .select({ id: logins.id, organizationId, memberId, server: { id: servers.id, name: servers.name } })
    .from(logins)
    .innerJoin(servers, eq(servers.id, logins.serverId))
    .where(and(eq(logins.id, id), eq(logins.state, "signed_in")))
    .get();
}

export function expiredNotice(env: Env, login: LiveLogin, problem: string): Notice {
  return noticeOf(env, login, "login.expired", `Your login to "${login.server.name}" has expired. ${problem}`);
}

/** For a login that no renewal will take past `endsAt`. Its member hears of it once. */
export async function warnOfEnd(env: Env, { id }: LoginRef, endsAt: Date): Promise<void> {
  const login = await findLiveLogin(env, id);
  if (login === undefined) return;
  const message = `Your login to "${login.server.name}" ends on ${describeMoment(endsAt)}, and cannot be renewed. Log in again to keep its tools.`;
  await tell(env, { ...noticeOf(env, login, "login.expiring", message), details: { expiresAt: endsAt.toISOString() } });
}

/** The member hears of it once for each key. The key stays in use, since the refusal may pass. */
export async function noteRefusedKey(env: Env, { id }: Pick<LoginRef, "id">): Promise<void> {
  if (refused.has(id)) return;
  const login = await findLiveLogin(env, id);
  if (login === undefined) return;
  const message = `The server "${login.server.name}" refuses your personal key, which may have expired. Enter a new one.`;
  await tell(env, noticeOf(env, login, "login.expired", message));
  refused.set(id, true);
}

function noticeOf(env: Env, login: LiveLogin, kind: Notice["kind"], message: string): Notice {
  const { id, organizationId, memberId, server } = login;
  const path = loginLink(env, server.id, memberId);
  return { id: `${kind}:${id}`, organizationId, kind, message, path, audience: { memberIds: [memberId] }, server };
}

async function tell(env: Env, notice: Notice): Promise<void> {
  await database(env).batch(notify(env, notice));
  await nudge(env, notice.organizationId, "notifications");
}
