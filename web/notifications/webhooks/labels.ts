import { HEADLINES, type SharedKind } from "../../../workers/notifications/kinds.ts";
import type { Webhook } from "./queries.ts";

export const formats: Record<Webhook["format"], { label: string; description: string }> = {
  standard: { label: "Standard", description: "A JSON event for a program of yours, signed as Standard Webhooks." },
  slack: { label: "Slack", description: "A chat message, for an incoming webhook of Slack or one that works like it." },
};

export const kindDescriptions: Record<SharedKind, string> = {
  "server.failed": "A server that worked has stopped, with the cause.",
  "server.recovered": "It is back, with the length of the outage.",
  "server.flapping": "It keeps failing and coming back.",
  "tools.changed": "It added, changed or removed a tool.",
};

export function describeKinds({ kinds }: Webhook): string {
  return kinds?.map((kind) => HEADLINES[kind]).join(", ") ?? "All events";
}
