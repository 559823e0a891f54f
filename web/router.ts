import { createRoute, createRouter, lazyRouteComponent } from "@tanstack/react-router";
import { sendHome } from "./accounts/guards.ts";
import { accountRoutes } from "./accounts/routes.ts";
import { activity } from "./activity/routes.ts";
import { agentRoutes } from "./agents/routes.ts";
import { approvalRoutes } from "./approvals/routes.ts";
import { chatRoutes } from "./chat/routes.ts";
import { clientRoutes } from "./clients/routes.ts";
import { connectionRoutes } from "./connections/routes.ts";
import { executionRoutes } from "./executions/routes.ts";
import { parseSearch, searchOf, stringifySearch } from "./lib/search.ts";
import { notificationRoutes } from "./notifications/routes.ts";
import { operator } from "./operator/routes.ts";
import { organizationRoutes } from "./organization/routes.ts";
import { organization, root } from "./route-parents.ts";
import { NotFoundPage, RouteError, RoutePending } from "./shell/route-states.tsx";
import { workflowRoutes } from "./workflows/routes.ts";
import { workspaceRoutes } from "./workspaces/routes.ts";

const home = createRoute({ getParentRoute: () => root, path: "/", beforeLoad: sendHome });

const reference = createRoute({
  getParentRoute: () => root,
  path: "reference",
  validateSearch: searchOf("q"),
  component: lazyRouteComponent(() => import("./reference/reference-page.tsx"), "ReferencePage"),
});

const organizationHome = createRoute({
  getParentRoute: () => organization,
  path: "/",
  validateSearch: searchOf("range"),
  component: lazyRouteComponent(() => import("./home/home-page.tsx"), "HomePage"),
});

const servers = createRoute({
  getParentRoute: () => organization,
  path: "settings/servers",
  validateSearch: searchOf("q", "dialog", "way", "choice"),
  component: lazyRouteComponent(() => import("./servers/servers-page.tsx"), "ServersPage"),
});

const server = createRoute({
  getParentRoute: () => organization,
  path: "settings/servers/$serverId",
  validateSearch: searchOf("tab", "q", "view"),
  remountDeps: ({ params }) => params.serverId,
  component: lazyRouteComponent(() => import("./servers/server-page.tsx"), "ServerPage"),
});

const repositories = createRoute({
  getParentRoute: () => organization,
  path: "settings/repositories",
  validateSearch: searchOf("q", "dialog", "id"),
  component: lazyRouteComponent(() => import("./repositories/repositories-page.tsx"), "RepositoriesPage"),
});

const secrets = createRoute({
  getParentRoute: () => organization,
  path: "settings/secrets",
  validateSearch: searchOf("q", "dialog", "key"),
  component: lazyRouteComponent(() => import("./secrets/secrets-page.tsx"), "SecretsPage"),
});

const models = createRoute({
  getParentRoute: () => organization,
  path: "settings/models",
  validateSearch: searchOf("tab", "dialog", "name"),
  component: lazyRouteComponent(() => import("./providers/models-page.tsx"), "ModelsPage"),
});

const keys = createRoute({
  getParentRoute: () => organization,
  path: "settings/keys",
  validateSearch: searchOf("dialog"),
  component: lazyRouteComponent(() => import("./keys/keys-page.tsx"), "KeysPage"),
});

const tools = createRoute({
  getParentRoute: () => organization,
  path: "tools",
  validateSearch: searchOf("server", "tool", "q"),
  component: lazyRouteComponent(() => import("./tools/tools-page.tsx"), "ToolsPage"),
});

export const router = createRouter({
  routeTree: root.addChildren([
    home,
    ...accountRoutes.open,
    ...organizationRoutes.open,
    ...clientRoutes.open,
    reference,
    organization.addChildren([
      organizationHome,
      servers,
      server,
      repositories,
      secrets,
      models,
      keys,
      tools,
      activity,
      operator,
      ...agentRoutes.inOrganization,
      ...chatRoutes.inOrganization,
      ...executionRoutes.inOrganization,
      ...workspaceRoutes.inOrganization,
      ...workflowRoutes.inOrganization,
      ...approvalRoutes.inOrganization,
      ...accountRoutes.inOrganization,
      ...organizationRoutes.inOrganization,
      ...clientRoutes.inOrganization,
      ...connectionRoutes.inOrganization,
      ...notificationRoutes.inOrganization,
    ]),
  ]),
  parseSearch,
  stringifySearch,
  defaultPreload: "intent",
  defaultPendingComponent: RoutePending,
  defaultErrorComponent: RouteError,
  defaultNotFoundComponent: NotFoundPage,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
