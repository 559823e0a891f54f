import type { MemberEnv } from "../accounts/index.ts";
import { router } from "../platform/routing.ts";
import { auditRoutes } from "./audit-routes.ts";
import { memberRoutes } from "./members/routes.ts";
import { operatorRoutes } from "./operator/routes.ts";
import { organizationRoutes } from "./organization/routes.ts";
import { resealRoutes } from "./resealing/routes.ts";

export const lifecycleRoutes = router<MemberEnv>()
  .route("/", memberRoutes)
  .route("/", organizationRoutes)
  .route("/", operatorRoutes)
  .route("/", resealRoutes)
  .route("/", auditRoutes);
