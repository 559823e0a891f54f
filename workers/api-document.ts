import type { OpenAPIHono } from "@hono/zod-openapi";
import { type MemberEnv, sessionCookieName } from "./accounts/index.ts";
import type { Env } from "./platform/env.ts";
import { product } from "./platform/product.ts";

const METHODS = ["get", "post", "put", "patch", "delete"] as const;

/** The OpenAPI document: the routes as they are declared, and what holds for all of them. */
export function describeApi(app: OpenAPIHono<MemberEnv>, env: Env): object {
  const document = app.getOpenAPI31Document({
    openapi: "3.1.0",
    info: { title: `${product.title} API`, version: product.version },
    servers: [{ url: env.PUBLIC_URL }],
    security: [{ apiKey: [] }, { session: [] }],
  });
  for (const path of Object.values(document.paths ?? {})) {
    for (const responses of METHODS.flatMap((method) => path[method]?.responses ?? [])) {
      responses[414] = { description: "The address is over 16 KB. The platform refuses it, and not in JSON" };
    }
  }
  const securitySchemes = {
    apiKey: { type: "http", scheme: "bearer" },
    session: { type: "apiKey", in: "cookie", name: sessionCookieName(env), description: "The dashboard's sign-in" },
  };
  return { ...document, components: { ...document.components, securitySchemes } };
}
