import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { searchOf } from "../lib/search.ts";
import { organization } from "../route-parents.ts";

const approvals = createRoute({
  getParentRoute: () => organization,
  path: "approvals",
  validateSearch: searchOf("tab"),
  component: lazyRouteComponent(() => import("./approvals-page.tsx"), "ApprovalsPage"),
});

const approval = createRoute({
  getParentRoute: () => organization,
  path: "approvals/$approvalId",
  remountDeps: ({ params }) => params.approvalId,
  component: lazyRouteComponent(() => import("./approval-page.tsx"), "ApprovalPage"),
});

export const approvalRoutes = { inOrganization: [approvals, approval] } as const;
