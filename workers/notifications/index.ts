export { dispatch } from "./dispatch.ts";
export { type Notice, notify } from "./notify.ts";
export { WebhookSender } from "./sender.ts";
