import type { Context } from "hono";
import type { Env } from "./env.ts";

/** Names the next page in a `Link` header: the same request, with another cursor. */
export function linkNextPage(c: Pick<Context, "req" | "header"> & { env: Env }, cursor: string | undefined): void {
  if (cursor === undefined) return;
  const query = new URL(c.req.url).searchParams;
  query.set("cursor", cursor);
  c.header("link", `<${c.env.PUBLIC_URL}${c.req.path}?${query}>; rel="next"`);
}
