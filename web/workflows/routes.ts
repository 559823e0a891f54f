import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { searchOf } from "../lib/search.ts";
import { organization } from "../route-parents.ts";

const workflows = createRoute({
  getParentRoute: () => organization,
  path: "workflows",
  validateSearch: searchOf("q", "run", "new"),
  component: lazyRouteComponent(() => import("./workflows-page.tsx"), "WorkflowsPage"),
});

const workflow = createRoute({
  getParentRoute: () => organization,
  path: "workflows/$workflowName",
  validateSearch: searchOf("tab", "dialog"),
  remountDeps: ({ params }) => params.workflowName,
  component: lazyRouteComponent(() => import("./workflow-page.tsx"), "WorkflowPage"),
});

export const workflowRoutes = { inOrganization: [workflows, workflow] } as const;
