import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { addAgent } from "./support/agents.ts";
import { addGuardedServer } from "./support/approvals.ts";
import { commandLine, failure } from "./support/command-line.ts";
import { calling, NEVER, until } from "./support/executions.ts";
import { scriptedModel } from "./support/models.ts";
import type { Json } from "./support/patchbay.ts";
import { patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const model = await scriptedModel(patchbay);
afterAll(() => model.close());
const { name } = await addAgent(patchbay);
const idIn = (text: string) => /Run (\S+)/.exec(text)?.[1] ?? "";
const asking = calling(["patchbay__ask_user", { question: "Which colour?" }]);

test("exports an agent, and imports it under another name after a preview", async () => {
  const { run, json } = commandLine(patchbay);
  const input = (await run(["agents", "export", name])).stdout.replaceAll(`"${name}"`, '"copy"');
  expect((await run(["agents", "import", "-", "--dry-run"], { input })).stdout).toContain("+ copy\n");
  expect((await run(["agents", "export", "copy"])).code).toBe(3);
  expect((await json(["agents", "import", "-"], { input })).created).toEqual(["copy"]);
  expect((await json(["agents", "list"])).map((agent: Json) => agent.name)).toContain("copy");
});

test.each(["latin1", "utf16le"] as const)("refuses a bundle in %s, which it would garble", async (encoding) => {
  const { run, home } = commandLine(patchbay);
  const bytes = Buffer.from('{"agents":[{"name":"cook","system":"Run the café."}]}', encoding);
  writeFileSync(join(home, "agents.json"), bytes);
  expect(await run(["agents", "import", "agents.json"])).toMatchObject(failure(2, "agents.json is not UTF-8"));
  expect(await run(["agents", "import", "-"], { input: bytes })).toMatchObject(failure(2, "input is not UTF-8"));
});

test("prints the model's words as they come, once each, and no control sequence", async () => {
  const { start, json, run } = commandLine(patchbay);
  const turn = Promise.withResolvers<void>();
  model.reply = ({ prompt }) => ({ text: `${prompt}\u001b[2J`, endsAfter: turn.promise });
  const running = start(["agents", "run", name], { input: "Hello there" });
  await running.shows("Hello");
  turn.resolve();
  const { code, stdout, stderr } = await running.ended;
  expect({ code, stdout }).toEqual({ code: 0, stdout: "Hello there\\u001b[2J\n" });
  expect((await run(["agents", "watch", idIn(stderr)])).stdout).toBe(stdout);
  expect(await json(["agents", "run", name, "Again"])).toMatchObject({ status: "completed", output: "Again\u001b[2J" });

  model.reply = () => ({ status: 400, message: "No such model" });
  expect(await run(["agents", "run", name, "Go"])).toMatchObject(failure(1, "No such model"));
});

test("shows a question, which another command answers, across a restart", async () => {
  const { run, start } = commandLine(patchbay);
  model.reply = asking;
  const paused = await run(["agents", "run", name, "Go", "--no-wait"]);
  expect(paused).toMatchObject(failure(8, "Which colour?"));
  const id = idIn(paused.stderr);
  const watching = start(["agents", "watch", id]);
  await watching.shows(`patchbay agents answer ${id} answer=`);
  await patchbay.restart();
  expect((await run(["agents", "answer", id, "answer=Green"])).code).toBe(0);
  expect(await watching.ended).toMatchObject({ code: 0, stdout: expect.stringContaining("Green") });
});

test("detaches from a plan, decides on it, goes on with the conversation, and cancels", async () => {
  const { run, json } = commandLine(patchbay);
  const planner = await addAgent(patchbay, { planMode: true });
  model.reply = ({ userTexts }) => userTexts.join();
  const { id } = await json(["agents", "run", planner.name, "First", "--detach"]);
  expect(await run(["agents", "watch", id, "--no-wait"])).toMatchObject(failure(8, "decision=<accept|revise|reject>"));
  const goOn = ["agents", "run", planner.name, "Second", "--continue", id, "--no-wait"];
  expect(await run(goOn)).toMatchObject(failure(1, "--continue: has not ended"));
  await json(["agents", "answer", id, "decision=accept"]);
  await until(patchbay.api, id, "completed");
  const second = await run(goOn);
  expect(second.stdout).toMatch(/^First,.*Second/s);
  await json(["agents", "cancel", idIn(second.stderr)]);
  await until(patchbay.api, idIn(second.stderr), "cancelled");
});

test("on a terminal it asks, and gives up a prompt that was answered elsewhere", async () => {
  const { start, run } = commandLine(patchbay);
  model.reply = asking;
  const typing = start(["agents", "run", name, "Go"], { onTerminal: true });
  await typing.shows("◆");
  typing.type("Blue\r");
  expect(await typing.ended).toMatchObject({ code: 0, stdout: expect.stringMatching(/← [\s\S]*Blue/) });

  const overtaken = start(["agents", "run", name, "Go"], { onTerminal: true });
  await overtaken.shows("◆");
  await run(["agents", "answer", idIn(overtaken.seen.stdout), "answer=Red"]);
  expect(await overtaken.ended).toMatchObject({ code: 0, stdout: expect.stringContaining("Red") });
});

test("shows a call that waits for approval, with its arguments", async () => {
  const server = await addGuardedServer(patchbay);
  const agent = await addAgent(patchbay, { externalMcpServers: [server.name] });
  model.reply = calling([server.echo, { to: "ann" }]);
  const running = commandLine(patchbay).start(["agents", "run", agent.name, "Go"], { onTerminal: true });
  await running.shows('"to": "ann"');
  await running.shows("Let it run?");
  running.type("j\r");
  expect((await running.ended).code).toBe(0);
  expect(server.runs()).toHaveLength(1);
});

test("Ctrl-C cancels a run, also at a prompt, and leaves one that was only watched", async () => {
  const { start } = commandLine(patchbay);
  model.reply = () => ({ text: "Thinking", endsAfter: NEVER });
  const running = start(["agents", "run", name, "Go"]);
  await running.shows("Think");
  const id = idIn(running.seen.stderr);
  const watching = start(["agents", "watch", id]);
  await watching.shows("Think");
  watching.child.kill("SIGINT");
  expect(await watching.ended).toMatchObject(failure(130, "goes on"));
  await until(patchbay.api, id, "running");
  running.child.kill("SIGINT");
  expect(await running.ended).toMatchObject(failure(130, "cancelled"));
  await until(patchbay.api, id, "cancelled");

  model.reply = asking;
  const asked = start(["agents", "run", name, "Go"], { onTerminal: true });
  await asked.shows("◆");
  asked.type("\u0003");
  expect((await asked.ended).code).toBe(130);
  await until(patchbay.api, idIn(asked.seen.stdout), "cancelled");
});
