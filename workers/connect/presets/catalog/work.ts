import {
  type Definition,
  headerKeys,
  type Method,
  npx,
  OAUTH,
  oauthApp,
  packageKeys,
  personalKey,
  remote,
  secret,
  setting,
  sharedKey,
  uvx,
} from "../definition.ts";

const JIRA_PACKAGE = uvx("mcp-atlassian==0.23.1");
const JIRA_SITE = setting("JIRA_URL", "Site", "The address of your Jira site.", "https://example.atlassian.net");
const JIRA_ACCOUNT = [
  setting("JIRA_USERNAME", "Email address", "Of the account that made the token.", "me@example.com"),
  secret("JIRA_API_TOKEN", "API token", "It acts with that account's permissions."),
];
const JIRA_TOKEN_STEPS = ["At id.atlassian.com, open Security, then API tokens, and create one."];
const [, JIRA_SERVICE_ACCOUNT] = headerKeys(
  [
    "In Atlassian Administration, allow API tokens in the settings of the Rovo MCP server.",
    "Create a service account with access to Jira, and an API key for it.",
  ],
  secret("ATLASSIAN_API_KEY", "API key", "Of a service account. A person's API token does not work here."),
);

const SLACK_BOT_SCOPES = [
  ...["channels", "groups", "im", "mpim"].flatMap((where) => [`${where}:history`, `${where}:read`]),
  ...["chat:write", "files:read", "users:read"],
];
const SLACK_SCOPES = [
  ...SLACK_BOT_SCOPES,
  ...["public", "private", "im", "mpim", "files", "users"].map((what) => `search:read.${what}`),
];
const SLACK_APP_STEPS = [
  "At api.slack.com/apps, create an app in your workspace, and switch on Model Context Protocol in its settings.",
  `Under OAuth & Permissions, add these user token scopes: ${SLACK_SCOPES.join(", ")}.`,
];
const SLACK_BOT: Method = {
  ...sharedKey(
    [
      "At api.slack.com/apps, create an app in your workspace.",
      `Under OAuth & Permissions, add these bot token scopes: ${SLACK_BOT_SCOPES.join(", ")}.`,
      "Install the app, copy the bot token, and invite the bot to the channels that it should read.",
    ],
    [secret("SLACK_MCP_XOXB_TOKEN", "Bot token", "Starts with xoxb-.")],
  ),
  id: "bot",
  label: "A bot for everyone",
  connection: { ...npx("slack-mcp-server@1.3.0", "--transport", "stdio"), env: { SLACK_MCP_ADD_MESSAGE_TOOL: "true" } },
};

export const WORK: Definition[] = [
  {
    name: "linear",
    title: "Linear",
    description: "Find, create and update issues, projects and comments.",
    category: "Work",
    docsUrl: "https://linear.app/docs/mcp",
    connection: remote("https://mcp.linear.app/mcp"),
    methods: [
      OAUTH,
      ...headerKeys(
        ["In Linear's settings, open Security & access, and create a personal API key."],
        secret("LINEAR_ACCESS_TOKEN", "API key", "Starts with lin_api_."),
      ),
    ],
    aliases: { LINEAR_API_TOKEN: "LINEAR_ACCESS_TOKEN" },
  },
  {
    name: "jira",
    title: "Jira",
    description: "Search, create and update work items. Atlassian's own server covers Confluence too.",
    category: "Work",
    docsUrl: "https://github.com/atlassian/atlassian-mcp-server",
    caveat:
      "For logins, an Atlassian admin may have to allow Patchbay's domain in the settings of the Rovo MCP server. " +
      "A person's API token goes through the community package mcp-atlassian.",
    // Without the query, most tools are hidden.
    connection: remote("https://mcp.atlassian.com/v2/mcp?tools=all"),
    methods: [
      OAUTH,
      { ...personalKey(JIRA_TOKEN_STEPS, JIRA_ACCOUNT, [JIRA_SITE]), connection: JIRA_PACKAGE },
      { ...JIRA_SERVICE_ACCOUNT, id: "service-account", label: "A service account for everyone" },
      { ...sharedKey(JIRA_TOKEN_STEPS, [JIRA_SITE, ...JIRA_ACCOUNT]), connection: JIRA_PACKAGE },
    ],
  },
  {
    name: "slack",
    title: "Slack",
    description: "Search messages and files, read channels and threads, and send messages.",
    category: "Work",
    docsUrl: "https://docs.slack.dev/ai/slack-mcp-server/",
    caveat:
      "Slack's server admits only a workspace's own apps and those in its marketplace. " +
      "A bot token goes through the community package slack-mcp-server, and cannot search.",
    connection: remote("https://mcp.slack.com/mcp"),
    methods: [
      oauthApp([...SLACK_APP_STEPS, "On the same page, add the redirect URL. Slack takes only HTTPS."], {
        authorizationUrl: "https://slack.com/oauth/v2_user/authorize",
        tokenUrl: "https://slack.com/api/oauth.v2.user.access",
        scopes: SLACK_SCOPES,
      }),
      ...headerKeys(
        [...SLACK_APP_STEPS, "Install the app in the workspace, and copy the user OAuth token."],
        secret("SLACK_USER_TOKEN", "User token", "Starts with xoxp-, and acts as the person who installed the app."),
      ),
      SLACK_BOT,
    ],
    aliases: { SLACK_BOT_TOKEN: "SLACK_MCP_XOXB_TOKEN", SLACK_TEAM_ID: null },
  },
  {
    name: "notion",
    title: "Notion",
    description: "Search, read and edit pages and databases.",
    category: "Work",
    docsUrl: "https://developers.notion.com/docs/mcp",
    caveat: "Notion's server takes only logins. A token goes through Notion's package, which it may retire.",
    connection: remote("https://mcp.notion.com/mcp"),
    methods: [
      OAUTH,
      ...packageKeys(
        [
          "At notion.so/profile/integrations, create an internal integration, and copy its secret.",
          "Give it access to the pages that it should reach.",
        ],
        [secret("NOTION_TOKEN", "Integration secret", "Starts with ntn_.")],
        npx("@notionhq/notion-mcp-server@2.5.2"),
      ),
    ],
  },
  {
    name: "asana",
    title: "Asana",
    description: "Find, create and update tasks and projects.",
    category: "Work",
    docsUrl: "https://developers.asana.com/docs/integrating-with-asanas-mcp-server",
    connection: remote("https://mcp.asana.com/v2/mcp"),
    methods: [
      oauthApp([
        "At app.asana.com/0/my-apps, create an app of the MCP type.",
        "Under OAuth, add the redirect URL.",
        "Under Manage distribution, choose the workspaces that may use it.",
      ]),
    ],
  },
  {
    name: "monday",
    title: "monday.com",
    description: "Read and change boards, items and updates.",
    category: "Work",
    docsUrl: "https://github.com/mondaycom/mcp",
    connection: remote("https://mcp.monday.com/mcp"),
    methods: [OAUTH],
  },
  {
    name: "airtable",
    title: "Airtable",
    description: "Read and change the records of your bases.",
    category: "Work",
    docsUrl: "https://support.airtable.com/docs/using-the-airtable-mcp-server",
    connection: remote("https://mcp.airtable.com/mcp"),
    methods: [OAUTH],
  },
];
