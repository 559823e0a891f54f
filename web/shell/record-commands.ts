import { useNavigate } from "@tanstack/react-router";
import { Bot, GitBranch, MessageSquare, Server, UserRound, Users, Workflow, Wrench } from "lucide-react";
import { useMemo } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { useAgents, useTeams } from "../agents/queries.ts";
import { useChats } from "../chat/queries.ts";
import { useMembers } from "../organization/queries.ts";
import { useServers, useToolGroups } from "../servers/queries.ts";
import { useWorkflows } from "../workflows/queries.ts";
import { useWorkspaces } from "../workspaces/queries.ts";
import type { Command, CommandGroup } from "./commands.ts";

/** There may be ten thousand, so they are fetched only for a search. */
function useToolCommands(isWanted: boolean): { items: Command[]; isLoading: boolean } {
  const navigate = useNavigate();
  const { organizationId } = useOrganizationParams();
  const { data, isLoading } = useToolGroups(isWanted);
  const items = useMemo(
    () =>
      (data ?? [])
        .filter(({ enabled, builtIn }) => enabled && !builtIn)
        .flatMap(({ serverName: server, tools }) =>
          tools.map(({ name: tool, fullName }) => ({
            id: fullName,
            label: tool,
            detail: server,
            icon: Wrench,
            run: () =>
              navigate({ to: "/o/$organizationId/tools", params: { organizationId }, search: { server, tool } }),
          })),
        ),
    [data, navigate, organizationId],
  );
  return { items, isLoading };
}

/** What the command palette finds by name. */
export function useRecordCommands(isSearching: boolean): { groups: CommandGroup[]; isLoading: boolean } {
  const navigate = useNavigate();
  const params = useOrganizationParams();
  const lists = [
    useServers(),
    useAgents(),
    useTeams(),
    useWorkflows(),
    useChats(),
    useWorkspaces(),
    useMembers(),
  ] as const;
  const [servers, agents, teams, workflows, chats, workspaces, members] = lists;
  const tools = useToolCommands(isSearching);

  const byKind: Record<string, Command[] | undefined> = {
    Servers: servers.data?.map(({ id, name, title }) => ({
      ...{ id, label: title || name, detail: title ? name : undefined, icon: Server },
      run: () => navigate({ to: "/o/$organizationId/settings/servers/$serverId", params: { ...params, serverId: id } }),
    })),
    Agents: agents.data?.map(({ id, name, displayName }) => ({
      ...{ id, label: displayName, detail: name, icon: Bot },
      run: () => navigate({ to: "/o/$organizationId/agents/$agentName", params: { ...params, agentName: name } }),
    })),
    Teams: teams.data?.map(({ id, name, displayName }) => ({
      ...{ id, label: displayName, detail: name, icon: Users },
      run: () => navigate({ to: "/o/$organizationId/agents", params, search: { q: displayName } }),
    })),
    Workflows: workflows.data?.map(({ id, name }) => ({
      ...{ id, label: name, icon: Workflow },
      run: () =>
        navigate({ to: "/o/$organizationId/workflows/$workflowName", params: { ...params, workflowName: name } }),
    })),
    "Recent chats": chats.data?.map(({ id, title }) => ({
      ...{ id, label: title ?? "", icon: MessageSquare },
      run: () => navigate({ to: "/o/$organizationId/chat/$chatId", params: { ...params, chatId: id } }),
    })),
    Workspaces: workspaces.data?.map(({ id, name, repositoryName }) => ({
      ...{ id, label: name, detail: repositoryName, icon: GitBranch },
      run: () => navigate({ to: "/o/$organizationId/workspaces/$workspaceId", params: { ...params, workspaceId: id } }),
    })),
    Members: members.data?.map(({ id, name, email }) => ({
      ...{ id, label: name, detail: email, icon: UserRound },
      run: () => navigate({ to: "/o/$organizationId/settings/members", params, search: { q: email } }),
    })),
    "Run a tool": tools.items,
  };
  return {
    groups: isSearching ? Object.entries(byKind).map(([title, items = []]) => ({ title, items })) : [],
    isLoading: [...lists, tools].some(({ isLoading }) => isLoading),
  };
}
