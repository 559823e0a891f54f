// How a member learns, in their own client, that a login is needed.
import { expect, test } from "vitest";
import { authorizeAs } from "./fixtures/authorization-server.ts";
import { connect } from "./support/clients.ts";
import { addOAuthServer, addQuirkyServer, endpointOf, visit } from "./support/logins.ts";
import { addMember } from "./support/members.ts";
import type { Json } from "./support/patchbay.ts";
import { ERAS, failureText, textOf } from "./support/rpc.ts";
import { patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const ann = await addMember(patchbay, { name: "ann" });

async function open(link: string) {
  await visit(
    patchbay,
    ann,
    await authorizeAs("ann", (await visit(patchbay, ann, link)).headers.get("location") ?? ""),
  );
}

test.each(ERAS)("a %s client finds a tool with the link, and hears of the real tools after the login", async (era) => {
  const notes = await addOAuthServer(patchbay);
  const client = await connect(era, endpointOf(patchbay, ann));
  await client.listen();
  expect(client.sdk.getInstructions()).toContain(`${notes.path}/login`);
  expect(await client.serverToolNames()).toEqual([`${notes.name}__patchbay_login`]);

  const result = await client.call(`${notes.name}__patchbay_login`);
  expect(result.isError).toBe(true);
  await open(textOf(result).match(/http\S+/)?.[0] ?? "");

  await expect.poll(() => client.heard.map(({ method }) => method)).toContain("notifications/tools/list_changed");
  expect(await client.toolNames()).toContain(`${notes.name}__whoami`);
  expect(await client.toolNames()).not.toContain(`${notes.name}__patchbay_login`);
  expect(textOf(await client.call(`${notes.name}__patchbay_login`))).toContain("is logged in");
});

test("a legacy client that can open links gets a URL elicitation", async () => {
  const notes = await addOAuthServer(patchbay);
  const client = await connect("legacy", endpointOf(patchbay, ann, notes.name), {
    elicit: () => ({}),
    opensLinks: true,
  });
  const error = await client.call("whoami").catch((error) => error);
  expect(error.code).toBe(-32042);
  await open(error.elicitations[0].url);
  expect(textOf(await client.call("whoami"))).toBe("ann");
});

test("a modern client's call goes on by itself once its user has been through the link", async () => {
  const notes = await addOAuthServer(patchbay);
  const asked: Json[] = [];
  function elicit(question: Json) {
    asked.push(question);
    setTimeout(() => open(question.url), 300);
    return { action: "accept" };
  }
  const client = await connect("modern", endpointOf(patchbay, ann), { elicit, opensLinks: true });
  expect(textOf(await client.call(`${notes.name}__whoami`))).toBe("ann");
  expect(asked).toMatchObject([{ mode: "url" }]);
});

test("a modern client whose user declines gets the link in a tool error, and is not asked again", async () => {
  const notes = await addOAuthServer(patchbay);
  const client = await connect("modern", endpointOf(patchbay, ann), {
    elicit: () => ({ action: "decline" }),
    opensLinks: true,
  });
  expect(failureText({ result: await client.call(`${notes.name}__whoami`) })).toContain(`${notes.path}/login`);
});

test("prompts, resources and the tool runner give the link too", async () => {
  const notes = await addOAuthServer(patchbay);
  const { sdk } = await connect("legacy", endpointOf(patchbay, ann, notes.name));
  await expect(sdk.readResource({ uri: "note://cover" })).rejects.toThrow(`${notes.path}/login`);
  await expect(sdk.getPrompt({ name: "summarize" })).rejects.toThrow(`${notes.path}/login`);
  expect(failureText((await ann.api("POST", `${notes.path}/call`, { name: "whoami" })).body)).toContain("/login");
});

test("a demand for more scope leads to a consent for the old scopes and the new", async () => {
  const notes = await addOAuthServer(patchbay);
  await notes.logIn(ann);
  expect(failureText(await notes.call(ann, "write"))).toMatch(/more permission.*notes:write.*\/login/);
  expect(await notes.loginOf(ann)).toMatchObject({ state: "signed_in", missingScopes: ["notes:write"] });
  expect(await notes.whoami(ann)).toBe("ann");

  const { searchParams } = new URL((await notes.begin(ann)).headers.get("location") ?? "");
  expect(searchParams.get("scope")?.split(" ").sort()).toEqual(["notes:read", "notes:write", "offline_access"]);
  await notes.logIn(ann);
  expect(textOf((await notes.call(ann, "write")).result)).toBe("written");
});

test("a scope that the provider will not grant is not asked for in a loop", async () => {
  const notes = await addQuirkyServer(patchbay);
  await notes.logIn(ann);
  expect(failureText(await notes.call(ann, "write"))).toContain("/login");
  await notes.logIn(ann);
  expect(failureText(await notes.call(ann, "write"))).toMatch(/Ask whoever runs the provider/);
});

test("after a first listing that failed, the stand-in tool lists again", async () => {
  const notes = await addQuirkyServer(patchbay);
  const { verify } = notes.provider;
  notes.provider.verify = () => undefined;
  await notes.logIn(ann);
  expect((await ann.api("GET", notes.path)).body).toMatchObject({
    status: "untested",
    login: { problem: expect.stringContaining("refused your login") },
  });

  notes.provider.verify = verify;
  expect(await notes.toolsOf(ann)).toEqual(["patchbay_login"]);
  await notes.call(ann, "patchbay_login");
  expect(await notes.whoami(ann)).toBe("quirk");
  expect((await notes.loginOf(ann)).problem).toBeNull();
});
