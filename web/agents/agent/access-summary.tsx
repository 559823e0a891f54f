import type { ReactNode } from "react";
import {
  SYSTEM_TOOLS,
  type SystemTool,
  systemToolsOf,
  unsupportedAmong,
} from "../../../workers/agents/system-tools.ts";
import { count } from "../../lib/format.ts";
import { Status, type Tone } from "../../ui/badge.tsx";
import { NameChips } from "../../ui/name-chips.tsx";
import { usePaged } from "../../ui/rows.tsx";
import type { AgentAccess, ServerAccess, ToolAccess } from "./access-queries.ts";

const conjunction = new Intl.ListFormat("en");

function credentialsOf({ serverId, credentials, ownerName }: ServerAccess): string {
  if (serverId === null) return "As the member who calls";
  const words = {
    member: "each member's own login",
    owner: `${ownerName}'s shared credentials`,
    organization: "the organization's secrets",
  };
  return `With ${conjunction.format(credentials.map((holder) => words[holder])) || "no credentials"}`;
}

function changers({ tools }: ServerAccess, verdict: ToolAccess["verdict"]): string[] {
  return tools.filter((tool) => tool.verdict === verdict && !tool.readOnly).map(({ name }) => name);
}

function Group({ tone, label, names }: { tone: Tone; label: string; names: string[] }): ReactNode {
  if (names.length === 0) return null;
  return (
    <div className="mt-2 flex flex-col gap-1 text-xs/4.5">
      <Status tone={tone}>{label}</Status>
      <NameChips label={label} names={names} first={5} />
    </div>
  );
}

function ServerSummary({ server }: { server: ServerAccess }): ReactNode {
  const readers = server.tools.filter(({ verdict, readOnly }) => verdict !== "deny" && readOnly).length;
  const notes = [
    server.verdict === "deny" && `${server.explanation} What it allows is not counted.`,
    server.verdict === "allow" &&
      server.needsLogin &&
      "You are not logged in, so it may have tools that are not counted.",
    readers > 0 && `${count(readers, "tool")} only ${readers === 1 ? "reads" : "read"}.`,
  ];
  return (
    <li className="px-3 py-2.5">
      <p className="font-medium">{server.serverName}</p>
      <p className="text-muted text-xs/4.5">
        {credentialsOf(server)}. {notes.filter(Boolean).join(" ")}
      </p>
      <Group tone="warn" label="Changes without approval" names={changers(server, "allow")} />
      <Group tone="good" label="Changes once approved" names={changers(server, "ask")} />
    </li>
  );
}

function SystemSummary({ stored }: { stored: string[] }): ReactNode {
  const having = (effect: string): string[] =>
    systemToolsOf(stored).filter((name) => SYSTEM_TOOLS[name].effect === effect);
  return (
    <li className="px-3 py-2.5">
      <p className="font-medium">System Tools</p>
      <p className="text-muted text-xs/4.5">Only in executions. Its endpoint offers none of these.</p>
      <Group tone="warn" label="Changes a workspace without approval" names={having("changes")} />
      <Group tone="good" label="Confirmed by a person each time" names={having("publishes")} />
      <Group tone="neutral" label="Only reads" names={having("reads")} />
      <Group tone="neutral" label="Unsupported, and gives nothing" names={unsupportedAmong(stored)} />
    </li>
  );
}

function systemHeadline(tools: SystemTool[]): string {
  if (tools.includes("run_command")) return " In a workspace it can also run any command, with the network.";
  if (tools.some((name) => SYSTEM_TOOLS[name].effect !== "reads")) return " It can also change a workspace.";
  return tools.length > 0 ? " Its System Tools only read." : "";
}

function headline(unasked: number, asked: number): string {
  const changing = `${count(unasked + asked, "tool")} can change things`;
  if (unasked === 0)
    return asked === 0 ? "None of its MCP tools can change anything." : `${changing}, only with approval.`;
  return asked === 0 ? `${changing}, without approval.` : `${changing}, ${unasked} without approval.`;
}

type Props = { access: AgentAccess; systemTools: string[] };

/** What an agent can change, which of that needs no approval, and with whose credentials. */
export function AccessSummary({ access, systemTools }: Props): ReactNode {
  const isUsed = ({ tools }: ServerAccess): boolean => tools.some(({ verdict }) => verdict !== "deny");
  const servers = access.servers
    .filter((server) => (server.serverId === null ? isUsed(server) : server.selected))
    .toSorted((one, other) => Number(one.serverId === null) - Number(other.serverId === null));
  const { shown, more } = usePaged(servers);
  const uncounted = servers.filter(({ verdict, needsLogin }) => verdict === "deny" || needsLogin).length;
  const total = (verdict: ToolAccess["verdict"]): number => servers.flatMap((each) => changers(each, verdict)).length;

  return (
    <div className="divide-y rounded-lg border bg-sunken">
      <p className="px-3 py-2.5 font-medium">
        {headline(total("allow"), total("ask"))}
        {uncounted > 0 && ` That may leave out tools of ${count(uncounted, "server")}.`}
        {systemHeadline(systemToolsOf(systemTools))}
      </p>
      <ul aria-label="Access by server" className="divide-y empty:hidden">
        {shown.map((server) => (
          <ServerSummary key={server.serverName} server={server} />
        ))}
        {more && <li className="p-1">{more}</li>}
        {systemTools.length > 0 && <SystemSummary stored={systemTools} />}
      </ul>
      <p className="px-3 py-2.5 text-muted text-xs/4.5">
        This holds for your calls, {access.member.name}. Other members get what is shared with them, which can include
        servers that you cannot see. That a tool only reads is the word of its server or that server's owner.
      </p>
    </div>
  );
}
