import { useNavigate } from "@tanstack/react-router";
import { BookOpen, Bot, CheckCheck, LogOut, type LucideIcon, Play, Plus, Server, Wrench } from "lucide-react";
import { signOut, useOrganizationParams } from "../accounts/queries.ts";
import { useAgents } from "../agents/queries.ts";
import { markAllRead } from "../notifications/queries.ts";
import { WAYS } from "../servers/add/ways.ts";
import { useServers, useToolGroups } from "../servers/queries.ts";
import { toastError } from "../ui/toast.tsx";
import { useNavigation } from "./navigation.ts";
import { setTheme, themes } from "./theme.ts";

export type Command = { id?: string; label: string; detail?: string; icon: LucideIcon; run(): void };
export type CommandGroup = { title: string; items: Command[] };

const agentActions = [
  { label: "Create agent", dialog: "create" },
  { label: "Import agents", dialog: "import" },
  { label: "Add team", dialog: "add-team" },
];

/** Everything that the command palette can reach. */
export function useCommands(): CommandGroup[] {
  const navigate = useNavigate();
  const params = useOrganizationParams();
  const navigation = useNavigation();
  const servers = useServers().data ?? [];
  const agents = useAgents().data ?? [];
  const toolGroups = useToolGroups().data ?? [];

  const pages: Command[] = [
    ...navigation.flatMap((group) =>
      group.pages.map(({ label, icon, to }) => ({ label, icon, run: () => navigate({ to, params }) })),
    ),
    { label: "API reference", icon: BookOpen, run: () => navigate({ to: "/reference" }) },
  ];
  const actions: Command[] = [
    { label: "New chat", icon: Plus, run: () => navigate({ to: "/o/$organizationId/chat", params }) },
    {
      label: "Run an agent",
      icon: Play,
      run: () => navigate({ to: "/o/$organizationId/executions", params, search: { dialog: "run" } }),
    },
    {
      label: "Add server",
      icon: Plus,
      run: () => navigate({ to: "/o/$organizationId/settings/servers", params, search: { dialog: "add" } }),
    },
    ...WAYS.map(({ id, action }) => ({
      label: action,
      icon: Plus,
      run: () => navigate({ to: "/o/$organizationId/settings/servers", params, search: { dialog: "add", way: id } }),
    })),
    ...agentActions.map(({ label, dialog }) => ({
      label,
      icon: Plus,
      run: () => navigate({ to: "/o/$organizationId/agents", params, search: { dialog } }),
    })),
    {
      label: "Register repository",
      icon: Plus,
      run: () => navigate({ to: "/o/$organizationId/settings/repositories", params, search: { dialog: "register" } }),
    },
    {
      label: "Add model provider",
      icon: Plus,
      run: () => navigate({ to: "/o/$organizationId/settings/models", params, search: { dialog: "provider" } }),
    },
    {
      label: "Add secret",
      icon: Plus,
      run: () => navigate({ to: "/o/$organizationId/settings/secrets", params, search: { dialog: "set" } }),
    },
    {
      label: "Add webhook",
      icon: Plus,
      run: () => navigate({ to: "/o/$organizationId/settings/webhooks", params, search: { dialog: "add" } }),
    },
    { label: "Mark all notifications as read", icon: CheckCheck, run: () => markAllRead().catch(toastError) },
    {
      label: "Create API key",
      icon: Plus,
      run: () => navigate({ to: "/o/$organizationId/settings/keys", params, search: { dialog: "create" } }),
    },
    ...themes.map(({ id, icon }) => ({ label: `Use ${id} theme`, icon, run: () => setTheme(id) })),
    { label: "Sign out", icon: LogOut, run: signOut },
  ];
  const openServer = servers.map(({ id, name, title }) => ({
    id,
    label: title || name,
    detail: title ? name : undefined,
    icon: Server,
    run: () => navigate({ to: "/o/$organizationId/settings/servers/$serverId", params: { ...params, serverId: id } }),
  }));
  const openAgent = agents.map(({ id, name, displayName }) => ({
    id,
    label: displayName,
    detail: name,
    icon: Bot,
    run: () => navigate({ to: "/o/$organizationId/agents/$agentName", params: { ...params, agentName: name } }),
  }));
  const runTool = toolGroups
    .filter((group) => group.enabled && !group.builtIn)
    .flatMap(({ serverName, tools }) =>
      tools.map(({ name, fullName }) => ({
        id: fullName,
        label: name,
        detail: serverName,
        icon: Wrench,
        run: () => navigate({ to: "/o/$organizationId/tools", params, search: { server: serverName, tool: name } }),
      })),
    );

  return [
    { title: "Go to", items: pages },
    { title: "Servers", items: openServer },
    { title: "Actions", items: actions },
    { title: "Agents", items: openAgent },
    { title: "Run a tool", items: runTool },
  ];
}
