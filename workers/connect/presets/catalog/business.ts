import { type Definition, headerKeys, OAUTH, oauthApp, remote, secret } from "../definition.ts";

const [, X_APP_TOKEN] = headerKeys(
  ["In X's developer console, open your app's keys and tokens, and generate its bearer token."],
  secret("X_BEARER_TOKEN", "Bearer token", "It reads public data, and cannot act as anyone."),
);

export const BUSINESS: Definition[] = [
  {
    name: "xapi",
    title: "X",
    description: "Search and read posts, users and trends on X (Twitter), and manage bookmarks.",
    category: "Business",
    docsUrl: "https://github.com/xdevplatform/xurl",
    caveat: "X bills the app's owner for the use of its API.",
    connection: remote("https://api.x.com/mcp"),
    methods: [
      oauthApp(
        [
          "In X's developer console, create an app, and set up its user authentication as a web app.",
          "Enter the redirect URL as its callback URL, and copy the OAuth 2.0 client ID and secret.",
        ],
        {
          scopes: [
            ...["tweet", "users", "follows", "like", "list", "bookmark"].map((what) => `${what}.read`),
            ...["bookmark.write", "offline.access"],
          ],
        },
      ),
      X_APP_TOKEN,
    ],
    aliases: { CLIENT_ID: "clientId", CLIENT_SECRET: "clientSecret" },
  },
  {
    name: "stripe",
    title: "Stripe",
    description: "Work with customers, payments, invoices and subscriptions.",
    category: "Business",
    docsUrl: "https://docs.stripe.com/mcp",
    connection: remote("https://mcp.stripe.com"),
    methods: [
      OAUTH,
      ...headerKeys(
        ["In Stripe's dashboard, open API keys, and create a restricted key with only the permissions that it needs."],
        secret("STRIPE_API_KEY", "Restricted key", "Starts with rk_."),
      ),
    ],
  },
  {
    name: "paypal",
    title: "PayPal",
    description: "Work with invoices, orders, subscriptions and disputes.",
    category: "Business",
    docsUrl: "https://developer.paypal.com/tools/mcp-server/",
    caveat: "The address is unconfirmed. If it fails, add https://mcp.paypal.com/sse as a remote server of type SSE.",
    connection: remote("https://mcp.paypal.com/mcp"),
    methods: [OAUTH],
  },
  {
    name: "intercom",
    title: "Intercom",
    description: "Search and read conversations and contacts.",
    category: "Business",
    docsUrl: "https://developers.intercom.com/docs/guides/mcp",
    connection: remote("https://mcp.intercom.com/mcp"),
    methods: [OAUTH],
  },
];
