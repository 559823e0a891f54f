import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { requireSignedIn } from "../accounts/guards.ts";
import { searchOf } from "../lib/search.ts";
import { organization, root } from "../route-parents.ts";

const clients = createRoute({
  getParentRoute: () => organization,
  path: "settings/clients",
  component: lazyRouteComponent(() => import("./clients-page.tsx"), "ClientsPage"),
});

const connect = createRoute({
  getParentRoute: () => organization,
  path: "connect",
  validateSearch: searchOf("client", "server", "agent", "method"),
  component: lazyRouteComponent(() => import("../connect/connect-page.tsx"), "ConnectPage"),
});

const consent = createRoute({
  getParentRoute: () => root,
  path: "consent",
  validateSearch: searchOf("request", "error"),
  beforeLoad: async ({ search, location }) => void (search.request && (await requireSignedIn(location.href))),
  component: lazyRouteComponent(() => import("./consent-page.tsx"), "ConsentPage"),
});

export const clientRoutes = { open: [consent], inOrganization: [clients, connect] } as const;
