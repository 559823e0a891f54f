import { type Definition, headerKeys, OAUTH, remote, secret } from "../definition.ts";

export const HOSTED_DATABASES: Definition[] = [
  {
    name: "supabase",
    title: "Supabase",
    description: "Query the Postgres databases of Supabase projects, and read their logs and settings.",
    category: "Databases",
    docsUrl: "https://github.com/supabase-community/supabase-mcp",
    connection: remote("https://mcp.supabase.com/mcp?read_only=true"),
    writable: remote("https://mcp.supabase.com/mcp"),
    methods: [
      OAUTH,
      ...headerKeys(
        ["At supabase.com/dashboard/account/tokens, generate an access token."],
        secret("SUPABASE_ACCESS_TOKEN", "Access token", "Starts with sbp_."),
      ),
    ],
  },
  {
    name: "neon",
    title: "Neon",
    description: "Query the Postgres databases of Neon projects, and look into their branches.",
    category: "Databases",
    docsUrl: "https://github.com/neondatabase/mcp-server-neon",
    connection: remote("https://mcp.neon.tech/mcp?readonly=true"),
    writable: remote("https://mcp.neon.tech/mcp"),
    methods: [
      OAUTH,
      ...headerKeys(
        ["In the Neon console's settings, open API keys, and create one."],
        secret("NEON_API_KEY", "API key", "A personal key, or an organization's."),
      ),
    ],
  },
];
