import { type Access, type KnownServer, serverNamed } from "../access/index.ts";
import { offersTo } from "../calls/index.ts";
import type { Env } from "../platform/env.ts";
import { notFound } from "../platform/errors.ts";
import { mask } from "../platform/quoting.ts";
import { canSee } from "../servers/index.ts";

/** Own names, by the server's name. */
export type UsableTools = Map<string, Set<string>>;

/** Shorter parts of an address or a command, such as `install`, are words and no keys. */
const SHORTEST_KEY = 8;

export function serverSeenBy(access: Access, name: string): KnownServer {
  const server = serverNamed(access, name);
  if (server === undefined || !canSee(access.member, server.row)) throw notFound("server");
  return server;
}

export function isInBoundary({ agent }: Access, serverId: string): boolean {
  return agent === undefined || agent.serverIds.has(serverId);
}

/** The only tools that a built-in tool may name: those that the caller's own list has. */
export async function usableTools(env: Env, access: Access): Promise<UsableTools> {
  const offers = await offersTo(env, access, "tools");
  return new Map(offers.map(({ source, entries }) => [source.name, new Set(entries.map(({ name }) => name))]));
}

/**
 * A failure's text may quote the server, and so its URL or arguments. Those are not sealed, yet some servers take their
 * key there. Stored secrets were masked when the text was written.
 */
export function withoutAddress({ row }: KnownServer, text: string): string {
  const given = [row.url?.replace(/^\w+:\/\/[^/?]*/, "") ?? "", ...(row.program?.args ?? [])];
  const parts = given.flatMap((each) => each.split(/[\s/?&=:@]/)).filter(({ length }) => length >= SHORTEST_KEY);
  const queryValues = URL.parse(row.url ?? "")?.searchParams.values() ?? [];
  return mask([...parts, ...queryValues], text.replace(/\b[a-z][\w+]{0,30}:\/\/[^\s"]+/gi, "[address]"));
}
