export { dispatch } from "./dispatch.ts";
export { describeMoment, warningDueAt } from "./expiry.ts";
export { settleLoginNotices, settleNotice } from "./inbox.ts";
export { noticeExpiringKeys } from "./key-notices.ts";
export { type Notice, notify } from "./notify.ts";
export { pruneNotifications } from "./prune.ts";
export { WebhookSender } from "./webhooks/sender.ts";
export { listWebhooks } from "./webhooks/views.ts";
export { wakeLateSenders } from "./webhooks/waking.ts";
