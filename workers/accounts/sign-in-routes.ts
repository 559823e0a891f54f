import { createRoute, z } from "@hono/zod-openapi";
import { refuseForeignOrigin, requireOwnOrigin } from "../platform/origin.ts";
import { errors, json, jsonBody, router } from "../platform/routing.ts";
import { loadAuth, setCookies } from "./cookies.ts";
import { openDeviceRoutes } from "./device/routes.ts";
import { openInvitationRoutes } from "./invitations/routes.ts";
import { knownBrowser, rememberBrowser } from "./known-browsers.ts";
import { describeSignIn } from "./profile.ts";
import { Credentials, Joined, Session, SetupInput, SignUpInput } from "./schemas.ts";
import { startSession } from "./sessions.ts";
import { isSetupRequired, setUp, signUp } from "./setup.ts";
import { readSignIn } from "./sign-ins.ts";
import { openSsoRoutes } from "./sso/open-routes.ts";
import { checkPassword } from "./users.ts";

const open = { tags: ["Accounts"], security: [] };

const setupState = createRoute({
  ...open,
  method: "get",
  path: "/setup",
  summary: "Find out whether first-run setup is still open",
  responses: { 200: json(z.object({ required: z.boolean() }), "The state of setup") },
});

const setup = createRoute({
  ...open,
  method: "post",
  path: "/setup",
  summary: "Create the operator's organization and its owner",
  request: { body: jsonBody(SetupInput) },
  responses: { 201: json(Joined, "Set up and signed in"), ...errors },
});

const signupState = createRoute({
  ...open,
  method: "get",
  path: "/signup",
  summary: "Find out whether anyone may sign up",
  responses: { 200: json(z.object({ open: z.boolean() }), "Whether `SIGNUP` is `open`") },
});

const signup = createRoute({
  ...open,
  method: "post",
  path: "/signup",
  summary: "Create an account with an organization of its own",
  request: { body: jsonBody(SignUpInput) },
  responses: { 201: json(Joined, "Signed up and signed in"), ...errors },
});

const session = createRoute({
  ...open,
  method: "get",
  path: "/auth/session",
  summary: "Describe the cookie's session, even one that opens no organization",
  responses: { 200: json(z.object({ session: Session.nullable() }), "Null when nobody is signed in") },
});

const signIn = createRoute({
  ...open,
  method: "post",
  path: "/auth/sign-in/email",
  summary: "Sign in with e-mail address and password",
  request: { body: jsonBody(Credentials) },
  responses: { 200: json(z.object({ signedIn: z.boolean() }), "The cookie is set"), ...errors },
});

const signOut = createRoute({
  ...open,
  method: "post",
  path: "/auth/sign-out",
  summary: "End the cookie's session",
  responses: { 200: json(z.object({ signedIn: z.boolean() }), "The session has ended"), ...errors },
});

/** The routes that answer a caller who is not signed in. */
export const signInRoutes = router()
  .openapi(setupState, async (c) => c.json({ required: await isSetupRequired(c.env) }, 200))
  .openapi(setup, async (c) => {
    refuseForeignOrigin(c.env, c.req.raw);
    const { joined, cookies } = await setUp(c.env, c.req.valid("json"));
    setCookies(c, cookies);
    return c.json(joined, 201);
  })
  .openapi(signupState, (c) => c.json({ open: c.env.SIGNUP === "open" }, 200))
  .openapi(signup, async (c) => {
    refuseForeignOrigin(c.env, c.req.raw);
    const { joined, cookies } = await signUp(c.env, c.req.valid("json"));
    setCookies(c, cookies);
    return c.json(joined, 201);
  })
  .openapi(session, async (c) => {
    const found = await readSignIn(c.env, c.req.raw.headers);
    return c.json({ session: found ? describeSignIn(found) : null }, 200);
  })
  .openapi(signIn, async (c) => {
    refuseForeignOrigin(c.env, c.req.raw);
    const credentials = c.req.valid("json");
    const userId = await checkPassword(c.env, credentials, await knownBrowser(c, credentials.email));
    setCookies(c, [await startSession(c.env, userId, await readSignIn(c.env, c.req.raw.headers))]);
    await rememberBrowser(c, credentials.email);
    return c.json({ signedIn: true }, 200);
  })
  .openapi(signOut, async (c) => {
    requireOwnOrigin(c.env, c.req.raw);
    setCookies(c, await (await loadAuth()).signOut(c.env, c.req.raw.headers));
    return c.json({ signedIn: false }, 200);
  })
  .route("/", openDeviceRoutes)
  .route("/", openInvitationRoutes)
  .route("/", openSsoRoutes);
