import { ANONYMOUS, type Definition, headerKeys, OAUTH, remote, secret } from "../definition.ts";

export const DOCUMENTATION: Definition[] = [
  {
    name: "context7",
    title: "Context7",
    description: "Look up current documentation and examples for libraries.",
    category: "Documentation",
    docsUrl: "https://github.com/upstash/context7",
    connection: remote("https://mcp.context7.com/mcp"),
    methods: [
      { ...OAUTH, connection: remote("https://mcp.context7.com/mcp/oauth") },
      ...headerKeys(
        ["At context7.com/dashboard, create an API key."],
        secret("CONTEXT7_API_KEY", "API key", "It raises the rate limit."),
      ),
      ANONYMOUS,
    ],
  },
  {
    name: "deepwiki",
    title: "DeepWiki",
    description: "Read generated wikis of public GitHub repositories, and ask questions about them.",
    category: "Documentation",
    docsUrl: "https://docs.devin.ai/work-with-devin/deepwiki-mcp",
    connection: remote("https://mcp.deepwiki.com/mcp"),
    methods: [ANONYMOUS],
  },
  {
    name: "cloudflare-docs",
    title: "Cloudflare Docs",
    description: "Search Cloudflare's documentation.",
    category: "Documentation",
    docsUrl: "https://github.com/cloudflare/mcp-server-cloudflare",
    connection: remote("https://docs.mcp.cloudflare.com/mcp"),
    methods: [ANONYMOUS],
  },
  {
    name: "microsoft-learn",
    title: "Microsoft Learn",
    description: "Search and read Microsoft's documentation and code samples.",
    category: "Documentation",
    docsUrl: "https://github.com/MicrosoftDocs/mcp",
    connection: remote("https://learn.microsoft.com/api/mcp"),
    methods: [ANONYMOUS],
  },
  {
    name: "aws-knowledge",
    title: "AWS Knowledge",
    description: "Search and read AWS's documentation.",
    category: "Documentation",
    docsUrl: "https://github.com/awslabs/mcp/tree/main/src/aws-knowledge-mcp-server",
    caveat: "That it needs no login is unconfirmed.",
    connection: remote("https://knowledge-mcp.global.api.aws"),
    methods: [ANONYMOUS],
  },
];
