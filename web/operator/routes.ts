import { createRoute, lazyRouteComponent, notFound } from "@tanstack/react-router";
import { searchOf } from "../lib/search.ts";
import { organization } from "../route-parents.ts";

export const operator = createRoute({
  getParentRoute: () => organization,
  path: "operator",
  validateSearch: searchOf("q", "state", "dialog", "id"),
  beforeLoad: ({ context }) => {
    if (!context.me.isOperator) throw notFound();
  },
  component: lazyRouteComponent(() => import("./operator-page.tsx"), "OperatorPage"),
});
