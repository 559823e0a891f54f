import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { searchOf } from "../lib/search.ts";
import { organization } from "../route-parents.ts";

const inbox = createRoute({
  getParentRoute: () => organization,
  path: "inbox",
  validateSearch: searchOf("tab"),
  component: lazyRouteComponent(() => import("./inbox-page.tsx"), "InboxPage"),
});

const webhooks = createRoute({
  getParentRoute: () => organization,
  path: "settings/webhooks",
  validateSearch: searchOf("dialog"),
  component: lazyRouteComponent(() => import("./webhooks/webhooks-page.tsx"), "WebhooksPage"),
});

const webhook = createRoute({
  getParentRoute: () => organization,
  path: "settings/webhooks/$webhookId",
  validateSearch: searchOf("tab"),
  remountDeps: ({ params }) => params.webhookId,
  component: lazyRouteComponent(() => import("./webhooks/webhook-page.tsx"), "WebhookPage"),
});

export const notificationRoutes = { inOrganization: [inbox, webhooks, webhook] } as const;
