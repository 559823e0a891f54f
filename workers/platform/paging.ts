import { z } from "@hono/zod-openapi";
import type { Context } from "hono";
import type { Env } from "./env.ts";
import { type Described, header, type JsonContent, json } from "./routing.ts";

/** The reply of a route that calls `linkNextPage`. */
export function pageOf<Item extends z.ZodType>(
  item: Item,
  description: string,
): JsonContent<z.ZodArray<Item>> & Described {
  const link = header("Names the next page, if there is one", '^<.+>; rel="next"$', false);
  return { ...json(z.array(item), `${description}. A \`Link\` header names the next page`), headers: { Link: link } };
}

/** Names the next page in a `Link` header: the same request, with another cursor. */
export function linkNextPage(c: Pick<Context, "req" | "header"> & { env: Env }, cursor: string | undefined): void {
  if (cursor === undefined) return;
  const query = new URL(c.req.url).searchParams;
  query.set("cursor", cursor);
  c.header("link", `<${c.env.PUBLIC_URL}${c.req.path}?${query}>; rel="next"`);
}
