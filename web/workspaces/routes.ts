import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { searchOf } from "../lib/search.ts";
import { organization } from "../route-parents.ts";

const workspaces = createRoute({
  getParentRoute: () => organization,
  path: "workspaces",
  validateSearch: searchOf("q", "dialog"),
  component: lazyRouteComponent(() => import("./workspaces-page.tsx"), "WorkspacesPage"),
});

const workspace = createRoute({
  getParentRoute: () => organization,
  path: "workspaces/$workspaceId",
  validateSearch: searchOf("tab", "commit"),
  remountDeps: ({ params }) => params.workspaceId,
  component: lazyRouteComponent(() => import("./workspace-page.tsx"), "WorkspacePage"),
});

export const workspaceRoutes = { inOrganization: [workspaces, workspace] } as const;
