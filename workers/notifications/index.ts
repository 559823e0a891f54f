export { WebhookSender } from "./sender.ts";
