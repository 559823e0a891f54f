import { expect, test } from "vitest";
import type { Message, Part } from "./conversation.ts";
import { dialectFor } from "./dialects.ts";
import { KIND_DEFAULTS } from "./known.ts";
import { promptOf } from "./prompt.ts";
import { objectSchema } from "./tool-schema.ts";

const user = (text: string): Message => ({ role: "user", text });
const turn = (...parts: Part[]): Message => ({ role: "assistant", parts });
const call = (id: string, name = "tool"): Part => ({ type: "call", id, name, input: "{}" });
const result = (id: string, text: string): Message => ({
  role: "tool",
  results: [{ id, name: "tool", text, isError: false }],
});
const prompt = (...messages: Message[]) => promptOf({ provider: "p", model: "m", system: "", messages });

test("a turn that said nothing is left out, and the user's messages around it become one", () => {
  const silent = turn({ type: "reasoning", text: "Hm." }, { type: "text", text: " \n" });
  expect(prompt(user("One"), silent, user("Two"), turn(), user("Three"))).toMatchObject([
    { role: "user", content: [{ text: "One\n\nTwo\n\nThree" }] },
  ]);
});

test("a call has its result straight after it, even if it was never made", () => {
  expect(prompt(user("Go"), turn(call("a"), call("b")), user("Stop"), result("b", "B"))).toMatchObject([
    { role: "user" },
    { role: "assistant" },
    { content: [{ toolCallId: "a", output: { type: "error-text" } }, { output: { value: "B" } }] },
    { role: "user" },
  ]);
});

test("ids and names that another provider would refuse are replaced", () => {
  const [, , , asked, answered] = prompt(
    user("Go"),
    turn(call("0")),
    result("0", "First"),
    turn(call("0", "multi_tool_use.parallel")),
    result("0", "Second"),
  );
  const renamed = { toolCallId: "call_renamed_1", toolName: "multi_tool_use_parallel" };
  expect([asked?.content, answered?.content]).toMatchObject([[renamed], [{ ...renamed, output: { value: "Second" } }]]);
});

test("reasoning goes back only to the model that wrote it", () => {
  const thought = (author: string): Part => ({ type: "reasoning", text: author, providerData: { author } });
  const [, answer, last] = prompt(user("Go"), turn(thought("p/m"), thought("p/other"), { type: "text", text: "Hi" }));
  expect(answer?.content).toMatchObject([{ text: "p/m" }, { text: "Hi" }]);
  expect(last?.role).toBe("user");
});

test("a schema's alternatives become optional properties of one object", () => {
  const text = { type: "string" };
  const $defs = { Path: { properties: { path: text }, required: ["path"] } };
  const oneOf = [{ properties: { id: text }, required: ["id"] }, true];
  expect(objectSchema({ $defs, allOf: [{ $ref: "#/$defs/Path" }], oneOf, not: {} })).toEqual({
    $defs,
    type: "object",
    properties: { id: text, path: text },
    required: ["path"],
  });
  expect(objectSchema({})).toEqual({ type: "object", properties: {} });
});

test("OpenAI itself is asked through Responses, and a stand-in is not", () => {
  const nameFor = (baseUrl: string | null) => dialectFor({ kind: "openai", baseUrl: baseUrl ?? "" }).name;
  expect([nameFor(KIND_DEFAULTS.openai.baseUrl), nameFor("http://127.0.0.1/v1")]).toEqual([
    "responses",
    "unstoredChatCompletions",
  ]);
});
