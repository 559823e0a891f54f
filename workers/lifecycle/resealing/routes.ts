import { createRoute } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { errors, json, router } from "../../platform/routing.ts";
import { forOperator } from "../operator/routes.ts";
import { resealStep } from "./reseal.ts";
import { ResealQuery, ResealStep } from "./schemas.ts";

const step = createRoute({
  ...forOperator,
  method: "post",
  path: "/operator/reseal",
  summary: "Re-seal the stored secrets of all organizations with the first key in SEALING_KEYS",
  description: "Repeat it with `cursor` until that is null. If no step had any `remaining`, the other keys can go.",
  request: { query: ResealQuery },
  responses: { 200: json(ResealStep, "What this step did"), ...errors },
});

export const resealRoutes = router<MemberEnv>().openapi(step, async (c) =>
  c.json(await resealStep(c.env, c.req.valid("query").cursor), 200),
);
