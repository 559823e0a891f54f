import { type Definition, oauthApp, remote, secret, setting, sharedKey, uvx } from "../definition.ts";

type Product = Pick<Definition, "name" | "title" | "description"> & {
  /** The label of its server's host. */
  server: string;
  api: string;
  scopes: string[];
};

const DRIVE_SCOPES = ["drive.readonly", "drive.file"];

const CALENDAR = {
  server: "calendarmcp",
  api: "Google Calendar API",
  scopes: ["calendar.calendarlist.readonly", "calendar.events.freebusy", "calendar.events.readonly", "calendar.events"],
};

/** Google runs one server for each product. */
const PRODUCTS: Product[] = [
  {
    name: "gmail",
    title: "Gmail",
    description: "Search and read mail, and write drafts.",
    server: "gmailmcp",
    api: "Gmail API",
    scopes: ["gmail.readonly", "gmail.compose"],
  },
  {
    name: "google-drive",
    title: "Google Drive",
    description: "Find, read and create files in Drive.",
    server: "drivemcp",
    api: "Google Drive API",
    scopes: DRIVE_SCOPES,
  },
  {
    name: "google-docs",
    title: "Google Docs",
    description: "Read and edit documents.",
    server: "docsmcp",
    api: "Google Docs API",
    scopes: [...DRIVE_SCOPES, "documents.readonly", "documents"],
  },
  {
    name: "google-sheets",
    title: "Google Sheets",
    description: "Read and edit the values and formulas of spreadsheets.",
    server: "sheetsmcp",
    api: "Google Sheets API",
    scopes: [...DRIVE_SCOPES, "spreadsheets.readonly", "spreadsheets"],
  },
  {
    name: "google-slides",
    title: "Google Slides",
    description: "Read and edit presentations.",
    server: "slidesmcp",
    api: "Google Slides API",
    scopes: [...DRIVE_SCOPES, "presentations.readonly", "presentations"],
  },
  {
    name: "google-chat",
    title: "Google Chat",
    description: "Search conversations, and read and send messages.",
    server: "chatmcp",
    api: "Google Chat API",
    scopes: ["chat.spaces.readonly", "chat.memberships.readonly", "chat.messages.readonly", "chat.messages.create"],
  },
  {
    name: "google-calendar",
    title: "Google Calendar",
    description: "List, create and change events, and find free time.",
    ...CALENDAR,
  },
  {
    name: "google-meet",
    title: "Google Meet",
    description: "Schedule and look up meetings, through Google Calendar's server.",
    ...CALENDAR,
  },
];

function productPreset({ server, api, scopes, ...about }: Product): Definition {
  const steps = [
    "Enrol a Google Cloud project in the Google Workspace Developer Preview Program.",
    `In that project, enable the ${api} and the service ${server}.googleapis.com.`,
    `In Google Auth Platform, set the audience, and add these scopes under Data Access: ${scopes.join(", ")}.`,
    "Under Clients, create a client for a web application, with the redirect URL.",
  ];
  const method = oauthApp(steps, {
    // Given here, since Google's servers list their tools to anyone, and so may not point to a provider.
    authorizationUrl: "https://accounts.google.com/o/oauth2/v2/auth",
    tokenUrl: "https://oauth2.googleapis.com/token",
    scopes: scopes.map((scope) => `https://www.googleapis.com/auth/${scope}`),
    // Without both, Google issues no refresh token.
    authorizationParams: { access_type: "offline", prompt: "consent" },
  });
  return {
    ...about,
    category: "Google",
    docsUrl: "https://developers.google.com/workspace/guides/configure-mcp-servers",
    caveat: "Google's server is a preview, open to projects in the Workspace Developer Preview Program.",
    connection: remote(`https://${server}.googleapis.com/mcp/v1`),
    methods: [method],
    aliases: {
      GOOGLE_OAUTH_CLIENT_ID: "clientId",
      GOOGLE_OAUTH_CLIENT_SECRET: "clientSecret",
      OAUTHLIB_INSECURE_TRANSPORT: null,
    },
  };
}

const WORKSPACE: Definition = {
  name: "google-workspace",
  title: "Google Workspace",
  description: "Gmail, Drive, Calendar, Docs, Sheets and more in one community package, outside Google's preview.",
  category: "Google",
  docsUrl: "https://github.com/taylorwilsdon/google_workspace_mcp",
  caveat:
    "Consent returns to localhost, so it needs a browser on the runner's machine. Everyone who may use the server " +
    "can act as any account that has consented. For a team, add Gmail, Google Drive and the others one by one.",
  connection: uvx("workspace-mcp==2.2.1"),
  methods: [
    {
      ...sharedKey(
        [
          "In a Google Cloud project, enable the API of each product that you will use.",
          "In Google Auth Platform, under Clients, create a client for a desktop app.",
          "After connecting, call any tool. It answers with a link at which you give consent.",
        ],
        [
          setting("GOOGLE_OAUTH_CLIENT_ID", "Client ID", "Of the desktop client.", "1234.apps.googleusercontent.com"),
          secret("GOOGLE_OAUTH_CLIENT_SECRET", "Client secret", "Of the same client."),
        ],
      ),
      label: "One OAuth client for everyone",
    },
  ],
  aliases: { OAUTHLIB_INSECURE_TRANSPORT: null },
};

export const GOOGLE: Definition[] = [...PRODUCTS.map(productPreset), WORKSPACE];
