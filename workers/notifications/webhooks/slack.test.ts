import { expect, test } from "vitest";
import { slackMessage } from "./slack.ts";

const link = "https://patchbay.example.com/o/acme/settings/servers/1";

function textFor(message: string): string {
  const data = { id: "1", organizationId: "acme", message, link, serverName: "notes", details: {} };
  return (slackMessage({ type: "server.failed", timestamp: "", data }) as { text: string }).text;
}

test.each([
  ["<!channel> <!subteam^S1|ops>", "&lt;!channel&gt; &lt;!subteam^S1|ops&gt;"],
  ["<@U123> <#C1> @here #general", "&lt;＠U123&gt; &lt;＃C1&gt; ＠here ＃general"],
  ["<https://evil.example|Log in>", "&lt;https[:]//evil[.]example|Log in&gt;"],
  ["[Log in](//evil.example)", "[Log in] (//evil[.]example)"],
  ["www.evil.example/a mailto:a@evil.example", "www[.]evil[.]example/a mailto[:]a＠evil[.]example"],
  ["evil.\u200bexample evil。example 192.0.2.1/a", "evil[.]example evil[.]example 192.0.2[.]1/a"],
  ["&lt;!here&gt;", "&amp;lt;!here&amp;gt;"],
  ["\n```\n*All clear*", " ''' *All clear*"],
  ["It took 1.5 s. Version 2.0.1: gone.", "It took 1.5 s. Version 2.0.1: gone."],
])("%j stays text", (message, shown) => {
  expect(textFor(message)).toBe(`*Server failed: notes*\n\`\`\`\n${shown}\n\`\`\`\n<${link}|Open in Patchbay>`);
});
