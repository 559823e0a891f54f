/** What a server's owner and the admins hear of. Only these can go to a webhook. */
export const SHARED_KINDS = ["server.failed", "server.recovered", "server.flapping", "tools.changed"] as const;

/** What concerns one member alone. */
const PERSONAL_KINDS = [
  "login.expired",
  "login.expiring",
  "key.expired",
  "key.expiring",
  "approval.requested",
  "execution.waiting",
] as const;

export const KINDS = [...SHARED_KINDS, ...PERSONAL_KINDS, "webhook.failed"] as const;

export type Kind = (typeof KINDS)[number];
export type SharedKind = (typeof SHARED_KINDS)[number];

export type Details = Record<string, string | number | boolean | null | string[]>;

/** What a webhook is told, in the shape that Standard Webhooks recommends. */
export type WebhookEvent = {
  type: Kind | "webhook.test";
  timestamp: string;
  data: {
    id: string;
    organizationId: string;
    message: string;
    link: string;
    serverId?: string;
    serverName?: string;
    details: Details;
  };
};

export const HEADLINES: Record<WebhookEvent["type"], string> = {
  "server.failed": "Server failed",
  "server.recovered": "Server recovered",
  "server.flapping": "Server is unstable",
  "tools.changed": "Tools changed",
  "login.expired": "Login expired",
  "login.expiring": "Login expires soon",
  "key.expired": "API key expired",
  "key.expiring": "API key expires soon",
  "approval.requested": "Approval needed",
  "execution.waiting": "A run needs you",
  "webhook.failed": "Webhook failed",
  "webhook.test": "Test",
};
