// Every page of the dashboard and its main dialogs, as they are in a furnished organization.
import type { Furniture } from "./furnished.ts";

/** An address, under the organization unless it begins with "/", and a text or label that shows once it has loaded. */
type Views = Record<string, [path: string, ready: string]>;

function serverPath({ id }: { id: string }, tab = ""): string {
  return `settings/servers/${id}?tab=${tab}`;
}

/** Those that have nothing to show until their data has loaded. */
export function pagesOf({ servers, chat, finished, waiting, workspace, webhook }: Furniture): Views {
  return {
    home: ["", "Most used tools"],
    "new chat": ["chat", "Which invoices"],
    chat: [`chat/${chat.id}`, "Two invoices"],
    inbox: ["inbox", "Tools changed"],
    approvals: ["approvals", "send_mail"],
    approval: [`approvals/${waiting.waitingFor[0].approvalId}`, "invoice 1041"],
    agents: ["agents", "Engineering Lead"],
    agent: ["agents/bookkeeper", "This holds for your calls"],
    workflows: ["workflows", "review-change"],
    workflow: ["workflows/review-change", "Valid"],
    executions: ["executions", "Remind the customer"],
    execution: [`executions/${finished.id}`, "Two invoices"],
    workspaces: ["workspaces", "fix-rounding"],
    workspace: [`workspaces/${workspace.id}`, "No file differs"],
    activity: ["activity", "An execution"],
    "audit log": ["activity?tab=changes", "Nightly reminders"],
    "tool runner": ["tools?server=everything&tool=get-sum", "Run tool"],
    connect: ["connect", "Copy endpoint URL"],
    connections: ["connections", "Wiki"],
    welcome: ["welcome", "Wiki"],
    "connected clients": ["settings/clients", "Desktop client"],
    keys: ["settings/keys", "Nightly reminders"],
    servers: ["settings/servers", "Needs an API key"],
    server: [serverPath(servers.everything), "get-sum"],
    "failed server and its settings": [serverPath(servers.locked, "settings"), "Delete server"],
    models: ["settings/models", "claude-sonnet"],
    repositories: ["settings/repositories", "billing"],
    secrets: ["settings/secrets", "LEDGER_TOKEN"],
    webhooks: ["settings/webhooks", "Pager"],
    webhook: [`settings/webhooks/${webhook.id}`, "Delivered"],
    members: ["settings/members", "Invited by"],
    "single sign-on": ["settings/sso", "Client ID"],
    organization: ["settings/organization", "Export configuration"],
    operator: ["operator", "Active"],
  };
}

/** Dialogs, further tabs, and pages that are a form. */
export function dialogsOf({ servers, chat, workflowRun, links }: Furniture): Views {
  return {
    "chat's servers": [`chat/${chat.id}?dialog=servers`, "Nothing external"],
    "chart of teams": ["agents?view=chart", "Engineering Lead"],
    "create agent": ["agents?dialog=create", "tools in all"],
    "retire team": ["agents?dialog=retire&team=finance", "Move them to Unassigned"],
    "agent's tools": ["agents/bookkeeper?tab=tools", "list_invoices"],
    "run agent": ["agents/bookkeeper?dialog=run", "Limits"],
    "delete agent": ["agents/bookkeeper?dialog=delete", "Delete agent"],
    "execution's children": [`executions/${workflowRun.id}?tab=children`, "Which invoices"],
    "connect a hosted client": ["connect?client=claude", "cannot reach this address"],
    "create key": ["settings/keys?dialog=create", "Never give it to a model"],
    account: ["account", "Current password"],
    "add server": ["settings/servers?dialog=add", "Memory"],
    "add server by URL": ["settings/servers?dialog=add&way=url", "Add and test"],
    "server's resources": [serverPath(servers.everything, "resources"), "architecture.md"],
    "server's changes": [serverPath(servers.ledger, "changes"), "refund_invoice"],
    "server's review": [serverPath(servers.ledger, "review"), "Bookkeeper"],
    "add provider": ["settings/models?dialog=provider", "API key"],
    "register repository": ["settings/repositories?dialog=register", "Branch"],
    invite: ["settings/members?dialog=invite", "Create link"],
    consent: [links.consent, "Allow"],
    device: ["/device", "Code"],
  };
}

/** For someone who is not signed in. */
export function openViewsOf({ links }: Furniture): Views {
  return {
    "not found": ["/nowhere", "Page not found"],
    "sign in": ["/sign-in", "Password"],
    "failed sign-in": ["/sign-in/failed?reason=denied", "Go back"],
    "sign up": ["/sign-up", "Password"],
    invitation: [links.invitation, "Password"],
    "reset password": [links.reset, "New password"],
  };
}

/** An address, the title of its empty state, the step that this offers, and a text that shows once it is taken. */
export type EmptyViews = [path: string, title: string, step: string, outcome: string][];

/** In an organization that has nothing yet. */
export const emptyForOwner: EmptyViews = [
  ["inbox?tab=unread", "Nothing unread", "Show all", "No notifications yet"],
  ["inbox", "No notifications yet", "Get them by webhook too", "No webhooks yet"],
  ["approvals?tab=history", "No history yet", "Connect a client", "Copy endpoint URL"],
  ["tools", "No servers yet", "Add server", "Memory"],
  ["workflows", "No workflows yet", "Write a workflow", "It is checked and drawn as you type"],
  ["executions", "No executions yet", "Start a chat", "Your chats will be listed here"],
  ["workspaces", "No workspaces yet", "Create workspace", "Register repository"],
  ["connections", "Nothing to log in to", "View servers", "No servers yet"],
];

/** In the same, once only admins may add servers. */
export const emptyForMember: EmptyViews = [
  ["inbox", "No notifications yet", "Go to MCP Servers", "Here only admins add servers"],
  ["tools", "No servers yet", "Find an admin to ask", "Owner"],
  ["settings/secrets", "For admins only", "Go to MCP Servers", "Here only admins add servers"],
  ["settings/sso", "For admins only", "Go to Account", "Current password"],
  ["settings/webhooks", "For admins only", "Go to Inbox", "No notifications yet"],
];

/** In the furnished organization, whose servers a new member may use and not manage. */
export function emptyTabsOf({ servers }: Furniture): { forOwner: EmptyViews; forMember: EmptyViews } {
  return {
    forOwner: [
      ["approvals?tab=always", "No tool is always allowed", "Show waiting calls", "send_mail"],
      [serverPath(servers.mail, "prompts"), "No prompts", "Ask the server now", "with 1 tool"],
      [serverPath(servers.personal, "tools"), "No tools", "Go to Connections", "Your own logins to servers"],
      ["workflows/review-change?tab=executions", "No executions yet", "Run it now", "Run review-change"],
      ["settings/servers?q=nowhere", "No servers match", "Clear filter", "Everything"],
      ["agents?q=nowhere", "No agents match", "Clear filter", "Engineering Lead"],
    ],
    forMember: [
      ["approvals", "Nothing waits for you", "Connect a client", "Copy endpoint URL"],
      [serverPath(servers.mail, "resources"), "No resources", "See other servers", "Everything"],
      [serverPath(servers.personal, "health"), "Not tested yet", "Go to Connections", "Your own logins to servers"],
    ],
  };
}
