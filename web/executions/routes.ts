import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { searchOf } from "../lib/search.ts";
import { organization } from "../route-parents.ts";

const executions = createRoute({
  getParentRoute: () => organization,
  path: "executions",
  validateSearch: searchOf("agent", "workflow", "status", "scope", "children", "dialog"),
  component: lazyRouteComponent(() => import("./list/executions-page.tsx"), "ExecutionsPage"),
});

const execution = createRoute({
  getParentRoute: () => organization,
  path: "executions/$executionId",
  validateSearch: searchOf("tab", "dialog"),
  remountDeps: ({ params }) => params.executionId,
  component: lazyRouteComponent(() => import("./detail/execution-page.tsx"), "ExecutionPage"),
});

export const executionRoutes = { inOrganization: [executions, execution] } as const;
