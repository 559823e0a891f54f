import { OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import type { Env } from "./env.ts";
import { ApiError, invalidField } from "./errors.ts";
import type { Page } from "./paging.ts";

/** `body` is the request's JSON with its exact numbers, for the routes that pass it on. */
export type RouteEnv<Variables = unknown> = { Bindings: Env; Variables: { body: unknown } & Variables };

type JsonContent<Schema> = { description: string; content: { "application/json": { schema: Schema } } };
type Header = { description: string; required: boolean; schema: { type: "string"; pattern: string } };
type Described = { description: string; headers: Record<string, Header> };

export function router<E extends RouteEnv = RouteEnv>(): OpenAPIHono<E> {
  return new OpenAPIHono<E>({
    defaultHook: (result) => {
      if (!result.success) throw describeIssue(result.error.issues[0]);
    },
  });
}

export function json<Schema extends z.ZodType>(schema: Schema, description: string): JsonContent<Schema> {
  return { description, content: { "application/json": { schema } } };
}

export function jsonBody<Schema extends z.ZodType>(schema: Schema): JsonContent<Schema> & { required: true } {
  return { ...json(schema, "The request"), required: true };
}

function header(description: string, pattern: string, required = true): Header {
  return { description, required, schema: { type: "string", pattern } };
}

/** The reply of a route that answers with `linkPage`. */
export function pageOf<Item extends z.ZodType>(
  item: Item,
  description: string,
): JsonContent<z.ZodArray<Item>> & Described {
  const link = header("Names the next page, if there is one", '^<.+>; rel="next"$', false);
  return { ...json(z.array(item), `${description}. A \`Link\` header names the next page`), headers: { Link: link } };
}

/** Returns the items, and names the next page in a `Link` header: the same request, with another cursor. */
export function linkPage<Item>(
  c: Pick<Context, "req" | "header"> & { env: Env },
  { page, nextCursor }: Page<Item>,
): Item[] {
  if (nextCursor === undefined) return page;
  const query = new URL(c.req.url).searchParams;
  query.set("cursor", nextCursor);
  c.header("link", `<${c.env.PUBLIC_URL}${c.req.path}?${query}>; rel="next"`);
  return page;
}

export function redirect(description: string): Described {
  return { description, headers: { Location: header("Where to go", ".") } };
}

/** The `security` of a route that takes the dashboard's cookie, and no key. */
export const cookieOnly = [{ session: [] }];

const ErrorBody = z
  .object({
    error: z.string().describe("What went wrong, for people"),
    code: z.string().describe("A stable word for programs"),
    requestId: z.string().describe("Names this request in Patchbay's logs. Also in the header x-request-id"),
    field: z.string().optional().describe("The field at fault, as a dotted path"),
    missing: z.array(z.string()).optional().describe("The full names of credentials that have no value"),
    status: z.string().optional().describe("With `already_decided`: the approval's status"),
    line: z.int().optional().describe("With `unreadable_config`: counted from 1, in the text as it was sent"),
    column: z.int().optional().describe("With `unreadable_config`"),
    valid: z.boolean().optional().describe("With `invalid_workflow`"),
    errors: z.array(z.string()).optional().describe("With `invalid_workflow`: all that is wrong"),
    warnings: z.array(z.string()).optional().describe("With `invalid_workflow`"),
  })
  .openapi("Error");

export const errors = {
  400: json(ErrorBody, "Bad input"),
  401: { ...json(ErrorBody, "Not signed in"), headers: { "WWW-Authenticate": header("A challenge", "^Bearer ") } },
  403: json(ErrorBody, "Not allowed"),
  404: json(ErrorBody, "Not there, or not visible"),
  409: json(ErrorBody, "Conflict"),
  413: json(ErrorBody, "Too large"),
  415: json(ErrorBody, "Not sent as JSON"),
  429: { ...json(ErrorBody, "Too fast"), headers: { "Retry-After": header("In seconds", "^[0-9]+$") } },
  503: json(ErrorBody, "Storage or the runner cannot be reached"),
};

export const IdParam = z.object({ id: z.string() });
export const Timestamp = z.iso.datetime();
/** A time that a caller gives, in any zone. */
export const Moment = z.iso.datetime({ offset: true, error: "must be a time such as 2026-01-31T09:00:00Z." });

/** A name that people give to something: trimmed, and never empty. */
export const DisplayName = z.string().trim().min(1, "must not be empty.").max(100);

/** Lets a record that was read be sent back whole. Whoever takes the request judges these fields. */
export function tolerating<Schema extends z.ZodObject>(schema: Schema, fields: string[], note: string): Schema {
  const extra = fields.filter((field) => !Object.hasOwn(schema.shape, field));
  const shape = Object.fromEntries(extra.map((field) => [field, z.unknown().optional().describe(note)]));
  return schema.extend(shape) as unknown as Schema;
}

export function describeIssue(issue: z.core.$ZodIssue | undefined): ApiError {
  if (issue?.code === "unrecognized_keys") {
    const field = [...issue.path, issue.keys[0]].join(".").slice(0, 200);
    return new ApiError(400, "unknown_field", `${field}: is not a field that can be set here.`, field);
  }
  if (issue === undefined || issue.path.length === 0) {
    return new ApiError(400, "invalid_body", "The request's body must be a JSON object.");
  }
  const problem = issue.code === "invalid_key" ? issue.issues[0]?.message : issue.message;
  return invalidField(issue.path.join(".").slice(0, 200), problem ?? issue.message);
}
