import { memberOfCookie } from "../accounts/index.ts";
import { ApiError } from "../platform/errors.ts";
import { openLiveSocket } from "../platform/live-updates.ts";
import { requireOwnOrigin } from "../platform/origin.ts";
import { router } from "../platform/routing.ts";

/** For the dashboard alone. A browser's WebSocket takes no headers, so the query names the organization. */
export const liveRoutes = router().get("/live", async (c) => {
  requireOwnOrigin(c.env, c.req.raw);
  const member = await memberOfCookie(c.env, c.req.raw.headers, c.req.query("organization"));
  if (member === undefined) throw new ApiError(401, "unauthenticated", "Sign in first.");
  if (c.req.header("upgrade")?.toLowerCase() !== "websocket") {
    throw new ApiError(400, "not_a_websocket", "Open this address as a WebSocket.");
  }
  return openLiveSocket(c.env, member.organizationId, member.id);
});
