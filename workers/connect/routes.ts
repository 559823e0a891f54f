import type { MemberEnv } from "../accounts/index.ts";
import { router } from "../platform/routing.ts";
import { importRoutes } from "./import/routes.ts";
import { loginRoutes } from "./logins/routes.ts";
import { presetRoutes } from "./presets/routes.ts";
import { serverRoutes } from "./records/routes.ts";
import { runnerRoutes } from "./runner/routes.ts";
import { secretRoutes } from "./secrets/routes.ts";
import { syncRoutes } from "./sync/routes.ts";
import { changeRoutes } from "./tool-changes/routes.ts";

export const connectRoutes = router<MemberEnv>()
  .route("/", serverRoutes)
  .route("/", runnerRoutes)
  .route("/", secretRoutes)
  .route("/", presetRoutes)
  .route("/", importRoutes)
  .route("/", syncRoutes)
  .route("/", loginRoutes)
  .route("/", changeRoutes);
