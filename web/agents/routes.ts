import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { searchOf } from "../lib/search.ts";
import { organization } from "../route-parents.ts";

const agents = createRoute({
  getParentRoute: () => organization,
  path: "agents",
  validateSearch: searchOf("q", "view", "focus", "dialog", "agent", "team", "way", "choice"),
  component: lazyRouteComponent(() => import("./agents-page.tsx"), "AgentsPage"),
});

const agent = createRoute({
  getParentRoute: () => organization,
  path: "agents/$agentName",
  validateSearch: searchOf("tab", "q", "server", "verdict", "client", "method", "dialog"),
  remountDeps: ({ params }) => params.agentName,
  component: lazyRouteComponent(() => import("./agent/agent-page.tsx"), "AgentPage"),
});

export const agentRoutes = { inOrganization: [agents, agent] } as const;
