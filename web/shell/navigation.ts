import {
  Activity,
  AppWindow,
  BookOpen,
  Bot,
  Building2,
  Cable,
  Cpu,
  FolderGit2,
  GitBranch,
  House,
  Inbox,
  KeyRound,
  Link2,
  ListTree,
  LockKeyhole,
  MessageSquare,
  Network,
  Play,
  Server,
  ShieldCheck,
  Stamp,
  UserRound,
  Users,
  Webhook,
  Workflow,
} from "lucide-react";
import { useMe } from "../accounts/queries.ts";

/** The sidebar, which must fit a laptop's screen. The first group has no heading. */
export const sections = [
  {
    title: "",
    pages: [
      { label: "Home", icon: House, to: "/o/$organizationId" },
      { label: "Inbox", icon: Inbox, to: "/o/$organizationId/inbox" },
      { label: "Approvals", icon: Stamp, to: "/o/$organizationId/approvals" },
      { label: "Activity", icon: Activity, to: "/o/$organizationId/activity" },
      { label: "Tool runner", icon: Play, to: "/o/$organizationId/tools" },
      { label: "Connect a client", icon: Cable, to: "/o/$organizationId/connect" },
    ],
  },
  {
    title: "Agents",
    pages: [
      { label: "Chat", icon: MessageSquare, to: "/o/$organizationId/chat" },
      { label: "Teams & Agents", icon: Bot, to: "/o/$organizationId/agents" },
      { label: "Workflows", icon: Workflow, to: "/o/$organizationId/workflows" },
      { label: "Executions", icon: ListTree, to: "/o/$organizationId/executions" },
      { label: "Workspaces", icon: GitBranch, to: "/o/$organizationId/workspaces" },
    ],
  },
  {
    title: "Your access",
    pages: [
      { label: "Connections", icon: Link2, to: "/o/$organizationId/connections" },
      { label: "Connected clients", icon: AppWindow, to: "/o/$organizationId/settings/clients" },
      { label: "API keys", icon: KeyRound, to: "/o/$organizationId/settings/keys" },
    ],
  },
  {
    title: "Settings",
    pages: [
      { label: "MCP Servers", icon: Server, to: "/o/$organizationId/settings/servers" },
      { label: "Models", icon: Cpu, to: "/o/$organizationId/settings/models" },
      { label: "Repositories", icon: FolderGit2, to: "/o/$organizationId/settings/repositories" },
      { label: "Secrets", icon: LockKeyhole, to: "/o/$organizationId/settings/secrets" },
      { label: "Webhooks", icon: Webhook, to: "/o/$organizationId/settings/webhooks" },
      { label: "Members", icon: Users, to: "/o/$organizationId/settings/members" },
      { label: "Single sign-on", icon: ShieldCheck, to: "/o/$organizationId/settings/sso" },
      { label: "Organization", icon: Building2, to: "/o/$organizationId/settings/organization" },
    ],
  },
] as const;

export type SidebarPage = (typeof sections)[number]["pages"][number];

export const sidebarPages: SidebarPage[] = sections.flatMap<SidebarPage>(({ pages }) => pages);

export function labelOf(page: SidebarPage["to"]): string | undefined {
  return sidebarPages.find(({ to }) => to === page)?.label;
}

const accountPages = [
  { label: "Account", icon: UserRound, to: "/o/$organizationId/account" },
  { label: "API reference", icon: BookOpen, to: "/reference" },
  { label: "Organizations", icon: Network, to: "/o/$organizationId/operator" },
] as const;

/** The pages in the account menu. */
export function useAccountPages(): (typeof accountPages)[number][] {
  const { isOperator } = useMe();
  return accountPages.filter(({ to }) => isOperator || to !== "/o/$organizationId/operator");
}
