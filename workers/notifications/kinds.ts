/** What a server's owner and the admins hear of. Only these can go to a webhook. */
export const SHARED_KINDS = ["server.failed", "server.recovered", "server.flapping", "tools.changed"] as const;

/** What concerns one member alone. */
const PERSONAL_KINDS = ["login.expired", "login.expiring", "key.expired", "key.expiring"] as const;

export const KINDS = [...SHARED_KINDS, ...PERSONAL_KINDS] as const;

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
