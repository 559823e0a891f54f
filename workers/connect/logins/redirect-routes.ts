import { createRoute, z } from "@hono/zod-openapi";
import { eq } from "drizzle-orm";
import type { Context } from "hono";
import { type Member, memberOfCookie } from "../../accounts/index.ts";
import { clientDocumentUrlOf, clientMetadata, noteProblem } from "../../credentials/index.ts";
import { database } from "../../platform/database.ts";
import { runtimeOf } from "../../platform/env.ts";
import { ApiError, notFound } from "../../platform/errors.ts";
import { cookieOnly, errors, IdParam, json, type RouteEnv, redirect, router } from "../../platform/routing.ts";
import { type ServerRow, servers } from "../../servers/tables.ts";
import { attemptFor, beginLogin, completeLogin, serverToLogInTo } from "./log-in.ts";

// A browser is sent to these, so they go by its cookie alone, and find the organization in their own address.

const tags = ["Logins"];
const ServerAddress = z.object({
  organizationId: z.string().regex(/^[\w-]{1,64}$/),
  name: z.string().regex(/^[\w-]{1,24}$/),
});
const Text = z.string().max(8192).optional();

const begin = createRoute({
  method: "get",
  path: "/mcp/servers/{id}/login",
  tags,
  security: cookieOnly,
  summary: "Log in to a server, in a signed-in browser",
  request: {
    params: IdParam,
    query: z.object({
      member: Text.describe("The member whom the link was made for. It works for nobody else"),
      returnTo: z.enum(["connections", "welcome", "server"]).optional().describe("The dashboard's page to end on"),
    }),
  },
  responses: { 302: redirect("To the provider, or to the page that takes a personal key"), ...errors },
});

const callback = createRoute({
  method: "get",
  path: "/oauth/callback/{organizationId}/{name}",
  tags,
  security: cookieOnly,
  summary: "Where a provider sends the browser back to",
  request: {
    params: ServerAddress,
    query: z.object({ state: Text, code: Text, iss: Text, error: Text, error_description: Text }),
  },
  responses: { 302: redirect("To the dashboard"), ...errors },
});

const clientDocument = createRoute({
  method: "get",
  path: "/oauth/client/{organizationId}/{name}",
  tags,
  security: [],
  summary: "Patchbay's client ID metadata document, for providers to fetch",
  request: { params: ServerAddress },
  responses: { 200: json(z.record(z.string(), z.unknown()), "Made from the address alone"), ...errors },
});

export const redirectRoutes = router()
  .openapi(begin, async (c) => {
    const { id } = c.req.valid("param");
    const { returnTo, member: intended } = c.req.valid("query");
    const place = await database(c.env)
      .select({ organizationId: servers.organizationId })
      .from(servers)
      .where(eq(servers.id, id))
      .get();
    const member = await signedIn(c, place?.organizationId);
    if (member === undefined) return toSignIn(c, c.req.path + new URL(c.req.url).search, place?.organizationId);

    try {
      // A forwarded link must not lead someone to log in where they did not mean to.
      if (intended !== undefined && intended !== member.id) {
        throw new ApiError(403, "other_member", "This login link was made for another member.");
      }
      const found = await serverToLogInTo(c.env, member, id);
      return await withOutcome(c, member, found.server, returnTo, () => beginLogin(c.env, member, found, returnTo));
    } catch (error) {
      return refuse(c, member, error);
    }
  })
  .openapi(callback, async (c) => {
    const { organizationId, name } = c.req.valid("param");
    const answer = c.req.valid("query");
    const member = await signedIn(c, organizationId);
    if (member === undefined)
      return toSignIn(c, `/o/${organizationId}/connections?refused=stale_login`, organizationId);

    try {
      const found = await attemptFor(c.env, member, name, answer.state ?? "");
      const complete = async (): Promise<undefined> => void (await completeLogin(runtimeOf(c), member, found, answer));
      return await withOutcome(c, member, found.server, found.attempt.returnTo, complete);
    } catch (error) {
      return refuse(c, member, error);
    }
  })
  .openapi(clientDocument, (c) => {
    const server = c.req.valid("param");
    return c.json({ client_id: clientDocumentUrlOf(c.env, server), ...clientMetadata(c.env, server) }, 200);
  });

type Request = Context<RouteEnv>;
type Redirect = ReturnType<Request["redirect"]> & { _status: 302 };

/** Undefined for a browser that has yet to sign in, or to do so in the way that the organization requires. */
async function signedIn(c: Request, organizationId: string | undefined): Promise<Member | undefined> {
  try {
    const member = await memberOfCookie(c.env, c.req.raw.headers, organizationId);
    if (member === undefined && !isPage(c))
      throw new ApiError(401, "unauthenticated", "Open this in a signed-in browser.");
    return member;
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 403 || error.code === "suspended") throw error;
    if (error.code === "not_a_member" || !isPage(c)) throw notFound("server");
    return undefined;
  }
}

/** Runs a step, and goes where it says or back to the dashboard. The reason for a failure is kept with the login. */
async function withOutcome(
  c: Request,
  member: Member,
  server: ServerRow,
  returnTo: string | undefined,
  step: () => Promise<string | undefined>,
): Promise<Redirect> {
  const page = returnTo === "server" ? `settings/servers/${server.id}` : (returnTo ?? "connections");
  const back = `/o/${member.organizationId}/${page}?login=${server.name}`;
  try {
    return c.redirect((await step()) ?? back, 302);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    await noteProblem(c.env, member, server.id, error.message);
    if (isPage(c)) return c.redirect(back, 302);
    throw error;
  }
}

/** Only the code goes into the address, so that nobody can put words of their own on the page. */
function refuse(c: Request, member: Member, error: unknown): Redirect {
  if (!(error instanceof ApiError) || !isPage(c)) throw error;
  return c.redirect(`/o/${member.organizationId}/connections?refused=${error.code}`, 302);
}

function toSignIn(c: Request, next: string, organization: string | undefined): Redirect {
  return c.redirect(`/sign-in?${new URLSearchParams({ next, ...(organization && { organization }) })}`, 302);
}

/** A person is shown a page where a program gets the error itself. */
function isPage(c: Request): boolean {
  return c.req.header("accept")?.includes("text/html") ?? false;
}
