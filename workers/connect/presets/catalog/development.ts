import { type Definition, headerKeys, npx, OAUTH, oauthApp, packageKeys, remote, secret } from "../definition.ts";

export const DEVELOPMENT: Definition[] = [
  {
    name: "github",
    title: "GitHub",
    description: "Work with repositories, issues and pull requests, and search code.",
    category: "Development",
    docsUrl: "https://github.com/github/github-mcp-server",
    connection: remote("https://api.githubcopilot.com/mcp/"),
    methods: [
      oauthApp([
        "In your organization's developer settings, register a GitHub App with the redirect URL as its callback URL.",
        "Give it the permissions that the tools need, such as Contents, Issues and Pull requests.",
        "Install it in the organization, and generate a client secret. The client ID is not the app ID.",
      ]),
      ...headerKeys(
        ["At github.com/settings/personal-access-tokens, generate a token for the repositories that it should reach."],
        secret("GITHUB_PERSONAL_ACCESS_TOKEN", "Personal access token", "Starts with github_pat_ or ghp_."),
      ),
    ],
  },
  {
    name: "gitlab",
    title: "GitLab",
    description: "Work with issues, merge requests and pipelines on gitlab.com.",
    category: "Development",
    docsUrl: "https://docs.gitlab.com/user/gitlab_duo/model_context_protocol/mcp_server/",
    caveat: "For a GitLab of your own, add https://<host>/api/v4/mcp as a remote server with OAuth.",
    connection: remote("https://gitlab.com/api/v4/mcp"),
    methods: [OAUTH],
  },
  {
    name: "figma",
    title: "Figma",
    description: "Read the layout, styles and images of design files.",
    category: "Development",
    docsUrl: "https://github.com/GLips/Figma-Context-MCP",
    caveat: "Figma's own server admits only clients that Figma has approved, so this is a community package.",
    connection: npx("figma-developer-mcp@0.13.2", "--stdio", "--no-telemetry"),
    methods: packageKeys(
      ["In Figma's settings, open Security, and generate a personal access token that may read file content."],
      [secret("FIGMA_API_KEY", "Personal access token", "Starts with figd_.")],
    ),
  },
  {
    name: "sentry",
    title: "Sentry",
    description: "Look into errors, issues, traces and releases.",
    category: "Development",
    docsUrl: "https://github.com/getsentry/sentry-mcp",
    connection: remote("https://mcp.sentry.dev/mcp"),
    methods: [
      OAUTH,
      ...headerKeys(
        ["In Sentry's user settings, create a personal token that may read organizations, projects, teams and events."],
        secret("SENTRY_ACCESS_TOKEN", "Personal token", "Add write scopes for the tools that change issues."),
        // Plain Bearer is for the tokens that its own OAuth issues.
        "Sentry-Bearer",
      ),
    ],
  },
  {
    name: "posthog",
    title: "PostHog",
    description: "Query product analytics, and manage feature flags, experiments and dashboards.",
    category: "Development",
    docsUrl: "https://posthog.com/docs/model-context-protocol",
    connection: remote("https://mcp.posthog.com/mcp"),
    methods: [
      OAUTH,
      ...headerKeys(
        ["In PostHog's settings, open Personal API keys, and create one with the MCP Server preset."],
        secret("POSTHOG_API_KEY", "Personal API key", "Starts with phx_. A project's key does not work."),
      ),
    ],
    aliases: { POSTHOG_AUTH_HEADER: "POSTHOG_API_KEY" },
  },
  {
    name: "cloudflare",
    title: "Cloudflare",
    description: "Search Cloudflare's API and call it, for DNS, Workers and the rest of an account.",
    category: "Development",
    docsUrl: "https://github.com/cloudflare/mcp",
    connection: remote("https://mcp.cloudflare.com/mcp"),
    methods: [
      OAUTH,
      ...headerKeys(
        ["At dash.cloudflare.com/profile/api-tokens, create a token with only the permissions that it needs."],
        secret("CLOUDFLARE_API_TOKEN", "API token", "The server can do whatever the token may."),
      ),
    ],
  },
  {
    name: "vercel",
    title: "Vercel",
    description: "Look into projects, deployments and their logs.",
    category: "Development",
    docsUrl: "https://vercel.com/docs/mcp/vercel-mcp",
    caveat: "Vercel admits only clients that it has approved, and may refuse the redirect URL of a hosted Patchbay.",
    connection: remote("https://mcp.vercel.com"),
    methods: [OAUTH],
  },
  {
    name: "mongodb-atlas",
    title: "MongoDB Atlas",
    description: "Manage Atlas projects and clusters through MongoDB's hosted server.",
    category: "Development",
    docsUrl: "https://www.mongodb.com/docs/mcp-server/",
    caveat:
      "Whether Atlas lets Patchbay register itself is unconfirmed, and a login can do whatever its Atlas roles allow. " +
      "To query a database read-only, use the MongoDB preset.",
    connection: remote("https://mcp.mongodb.com"),
    methods: [OAUTH],
  },
];
