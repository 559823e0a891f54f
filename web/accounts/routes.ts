import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { searchOf } from "../lib/search.ts";
import { organization, root } from "../route-parents.ts";
import { requireSetupPending, requireSignedIn, requireSignedOut } from "./guards.ts";

const setup = createRoute({
  getParentRoute: () => root,
  path: "setup",
  validateSearch: searchOf("token"),
  beforeLoad: requireSetupPending,
  component: lazyRouteComponent(() => import("./setup-page.tsx"), "SetupPage"),
});

const signIn = createRoute({
  getParentRoute: () => root,
  path: "sign-in",
  validateSearch: searchOf("next", "organization"),
  beforeLoad: ({ search }) => requireSignedOut(search),
  component: lazyRouteComponent(() => import("./sign-in-page.tsx"), "SignInPage"),
});

const ssoFailure = createRoute({
  getParentRoute: () => root,
  path: "sign-in/failed",
  validateSearch: searchOf("reason", "next", "organization"),
  component: lazyRouteComponent(() => import("./sso/failure-page.tsx"), "SsoFailurePage"),
});

const signUp = createRoute({
  getParentRoute: () => root,
  path: "sign-up",
  beforeLoad: () => requireSignedOut({}),
  component: lazyRouteComponent(() => import("./sign-up-page.tsx"), "SignUpPage"),
});

const invite = createRoute({
  getParentRoute: () => root,
  path: "invite",
  validateSearch: searchOf("token"),
  component: lazyRouteComponent(() => import("./invite-page.tsx"), "InvitePage"),
});

const device = createRoute({
  getParentRoute: () => root,
  path: "device",
  beforeLoad: async () => void (await requireSignedIn("/device")),
  component: lazyRouteComponent(() => import("./device-page.tsx"), "DevicePage"),
});

const account = createRoute({
  getParentRoute: () => organization,
  path: "account",
  component: lazyRouteComponent(() => import("./account-page.tsx"), "AccountPage"),
});

const sso = createRoute({
  getParentRoute: () => organization,
  path: "settings/sso",
  component: lazyRouteComponent(() => import("./sso/settings-page.tsx"), "SsoPage"),
});

export const accountRoutes = {
  open: [setup, signIn, ssoFailure, signUp, invite, device],
  inOrganization: [account, sso],
} as const;
