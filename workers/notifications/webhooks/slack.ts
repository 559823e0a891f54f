import { HEADLINES, type WebhookEvent } from "../kinds.ts";

/** For Slack's incoming webhooks. It keeps to `text`, which is all that the services that imitate them agree on. */
export function slackMessage({ type, data }: WebhookEvent): object {
  const headline = [HEADLINES[type], data.serverName].filter(Boolean).join(": ");
  const lines = [`*${inert(headline)}*`, "```", inert(data.message), "```", `<${data.link}|Open in Patchbay>`];
  return { text: lines.join("\n"), link_names: false, unfurl_links: false, unfurl_media: false };
}

/** One line that can neither leave its code block, nor mention or link anything: Slack finds addresses even in code. */
function inert(text: string): string {
  return text
    .replace(/\p{Cf}/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replaceAll("`", "'")
    .replaceAll("@", "＠")
    .replace(/#(?=\S)/g, "＃")
    .replace(/:(?=[/\p{L}])/gu, "[:]")
    .replace(/(?<=\S)[.。．｡](?=\p{L})/gu, "[.]")
    .replace(/(?<=\d\.\d{1,3}\.\d{1,3})\.(?=\d)/g, "[.]")
    .replaceAll("](", "] (")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}
