import { OpenAPIHono } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import { except } from "hono/combine";
import { requireMember } from "./access/index.ts";
import type { MemberEnv } from "./accounts/index.ts";
import { accountRoutes } from "./accounts/routes.ts";
import { signInRoutes } from "./accounts/sign-in-routes.ts";
import { BUNDLE_IMPORT_PATH } from "./agents/portable/routes.ts";
import { agentRoutes } from "./agents/routes.ts";
import { describeApi } from "./api-document.ts";
import { callRoutes } from "./calls/routes.ts";
import { oauthRoutes } from "./clients/oauth-routes.ts";
import { clientRoutes } from "./clients/routes.ts";
import { redirectRoutes } from "./connect/logins/redirect-routes.ts";
import { connectRoutes } from "./connect/routes.ts";
import { syncSourceRoute } from "./connect/sync/routes.ts";
import { executionRoutes } from "./executions/routes.ts";
import { healthRoutes } from "./health/routes.ts";
import { passwordResetRoutes } from "./lifecycle/passwords/routes.ts";
import { lifecycleRoutes } from "./lifecycle/routes.ts";
import { liveRoutes } from "./notifications/live-routes.ts";
import { notificationRoutes } from "./notifications/routes.ts";
import { database } from "./platform/database.ts";
import { errorResponse, notFound } from "./platform/errors.ts";
import { readJsonBody } from "./platform/json-body.ts";
import { limits } from "./platform/limits.ts";
import type { RouteEnv } from "./platform/routing.ts";
import { revisions } from "./platform/tables.ts";
import { providerRoutes } from "./providers/routes.ts";
import { UPLOAD_PATH } from "./repositories/bundle-routes.ts";
import { repositoryRoutes } from "./repositories/routes.ts";

export const app = new OpenAPIHono<MemberEnv>();

app.onError((error) => errorResponse(error));
app.notFound(() => errorResponse(notFound("route")));
app.use(async (c, next) => {
  await next();
  c.header("cache-control", "no-store");
  c.header("x-content-type-options", "nosniff");
});

app.get("/healthz", async (c) => {
  await database(c.env).select().from(revisions).limit(1);
  return c.json({ status: "ok" });
});
app.get("/api/docs", (c) => c.redirect("/reference"));
app.get("/api/openapi.json", (c) => c.json(describeApi(app, c.env)));

app.route("/", oauthRoutes);
app.route("/api", liveRoutes);
app.route("/api", syncSourceRoute);

const readBody: MiddlewareHandler<RouteEnv> = (c, next) =>
  readJsonBody(c, next, c.req.path === `/api${BUNDLE_IMPORT_PATH}` ? limits.requestValues : limits.apiRequestValues);
app.use("/api/*", except(`/api${UPLOAD_PATH}`, readBody));
const open = app.route("/api", signInRoutes).route("/api", redirectRoutes).route("/api", passwordResetRoutes);
// Order matters: whatever is mounted below this line is closed to strangers.
app.use("/api/*", requireMember);
const routes = open
  .route("/api", accountRoutes)
  .route("/api", notificationRoutes)
  .route("/api", providerRoutes)
  .route("/api", repositoryRoutes)
  .route("/api", clientRoutes)
  .route("/api", agentRoutes)
  .route("/api", callRoutes)
  .route("/api", connectRoutes)
  .route("/api", healthRoutes)
  .route("/api", executionRoutes)
  .route("/api", lifecycleRoutes);

/** The source of the dashboard's typed client. */
export type Api = typeof routes;
