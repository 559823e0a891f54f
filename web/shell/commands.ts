import { useNavigate } from "@tanstack/react-router";
import {
  BadgeCheck,
  Building,
  CheckCheck,
  Coins,
  History,
  LogOut,
  type LucideIcon,
  Play,
  Plus,
  Upload,
} from "lucide-react";
import { signOut, useMe, useOrganizationParams } from "../accounts/queries.ts";
import { markAllRead } from "../notifications/queries.ts";
import { useIsAdmin } from "../organization/roles.tsx";
import { WAYS } from "../servers/add/ways.ts";
import { useServerPolicy } from "../servers/policy.ts";
import { toastError } from "../ui/toast.tsx";
import { type SidebarPage, sidebarPages, useAccountPages } from "./navigation.ts";
import { setTheme, themes } from "./theme.ts";

export type Command = { id?: string; label: string; detail?: string; icon: LucideIcon; run(): void };
export type CommandGroup = { title: string; items: Command[] };

type Address = SidebarPage["to"] | ReturnType<typeof useAccountPages>[number]["to"];
type Place = { label: string; to: Address; search?: Record<string, string>; icon?: LucideIcon };

const tabs: Place[] = [
  { label: "Audit log of changes", icon: History, to: "/o/$organizationId/activity", search: { tab: "changes" } },
  { label: "Approval history", icon: History, to: "/o/$organizationId/approvals", search: { tab: "history" } },
  { label: "Always allowed tools", icon: BadgeCheck, to: "/o/$organizationId/approvals", search: { tab: "always" } },
  { label: "Model prices", icon: Coins, to: "/o/$organizationId/settings/models", search: { tab: "prices" } },
];

const addingServers: Place[] = [{ id: "", action: "Add server" }, ...WAYS].map(({ id, action }) => ({
  label: action,
  to: "/o/$organizationId/settings/servers",
  search: { dialog: "add", way: id },
}));

const forEveryone: Place[] = [
  { label: "New chat", to: "/o/$organizationId/chat" },
  { label: "Run an agent", icon: Play, to: "/o/$organizationId/executions", search: { dialog: "run" } },
  { label: "Create agent", to: "/o/$organizationId/agents", search: { dialog: "create" } },
  { label: "Import agents", icon: Upload, to: "/o/$organizationId/agents", search: { dialog: "import" } },
  { label: "Add team", to: "/o/$organizationId/agents", search: { dialog: "add-team" } },
  { label: "New workflow", to: "/o/$organizationId/workflows", search: { new: "blank" } },
  { label: "Create workspace", to: "/o/$organizationId/workspaces", search: { dialog: "create" } },
  { label: "Register repository", to: "/o/$organizationId/settings/repositories", search: { dialog: "register" } },
  { label: "Create API key", to: "/o/$organizationId/settings/keys", search: { dialog: "create" } },
];

const forAdmins: Place[] = [
  { label: "Invite member", to: "/o/$organizationId/settings/members", search: { dialog: "invite" } },
  { label: "Add model provider", to: "/o/$organizationId/settings/models", search: { dialog: "provider" } },
  { label: "Add secret", to: "/o/$organizationId/settings/secrets", search: { dialog: "set" } },
  { label: "Add webhook", to: "/o/$organizationId/settings/webhooks", search: { dialog: "add" } },
];

/** The pages, and the actions that this member may take. */
export function useCommands(): CommandGroup[] {
  const navigate = useNavigate();
  const params = useOrganizationParams();
  const others = useMe().organizations.filter(({ id }) => id !== params.organizationId);
  const pages = [...sidebarPages, ...useAccountPages(), ...tabs];
  const { mayAdd } = useServerPolicy();
  const dialogs = [...(mayAdd ? addingServers : []), ...forEveryone, ...(useIsAdmin() ? forAdmins : [])];

  function goingTo({ label, icon = Plus, to, search }: Place): Command {
    return { label, icon, run: () => navigate({ to, params, search }) };
  }
  const actions: Command[] = [
    ...dialogs.map(goingTo),
    { label: "Mark all notifications as read", icon: CheckCheck, run: () => markAllRead().catch(toastError) },
    ...themes.map(({ id, icon }) => ({ label: `Use ${id} theme`, icon, run: () => setTheme(id) })),
    // A new document starts with an empty cache.
    ...others.map(({ id, name }) => ({
      id,
      label: `Switch to ${name}`,
      icon: Building,
      run: () => location.assign(`/o/${id}`),
    })),
    { label: "Sign out", icon: LogOut, run: signOut },
  ];
  return [
    { title: "Go to", items: pages.map(goingTo) },
    { title: "Actions", items: actions },
  ];
}
