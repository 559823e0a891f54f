import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { searchOf } from "../lib/search.ts";
import { organization } from "../route-parents.ts";

export const activity = createRoute({
  getParentRoute: () => organization,
  path: "activity",
  validateSearch: searchOf(
    "tab",
    "server",
    "tool",
    "outcome",
    "kind",
    "target",
    "member",
    "range",
    "from",
    "to",
    "cursor",
    "call",
    "requestId",
  ),
  component: lazyRouteComponent(() => import("./activity-page.tsx"), "ActivityPage"),
});
