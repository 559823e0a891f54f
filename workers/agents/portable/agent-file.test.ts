import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { anyText, mutated, outcomeOf, seeded } from "../../../tests/support/fuzz.ts";
import { limits } from "../../platform/limits.ts";
import { readAgentFile, UnreadableFile, type WrittenAgent } from "./agent-file.ts";

const file = (...lines: string[]): string => ["---", "name: scout", ...lines, "---", "", "Look around.", ""].join("\n");
const NOT_YAML = "description: Use it often. Example: after a merge";

test("a file gives its fields as they are written, and its body as the instructions", () => {
  const text = `${file("description: Finds things", "tools: Read, ls", "model: inherit", "maxTurns: 3")}\n---\nMore.\n`;
  expect(readAgentFile(text)).toEqual({
    name: "scout",
    description: "Finds things",
    model: "inherit",
    tools: ["Read", "ls"],
    disallowedTools: [],
    system: "Look around.\n\n---\nMore.",
    otherKeys: ["maxTurns"],
  } satisfies WrittenAgent);
});

test.each([
  ["tools: Read, Grep,", ["Read", "Grep"]],
  ['tools: "Read, Grep"', ["Read", "Grep"]],
  ["tools: [Read, 'Grep']", ["Read", "Grep"]],
  ["tools:\n  - Read\n  - Grep", ["Read", "Grep"]],
  ["tools:\n- Read\n# - Bash\n- Grep", ["Read", "Grep"]],
  ["tools:\n\t- Read\n\t- 'Grep'\n\t# - Edit, Bash", ["Read", "Grep"]],
  ["tools: Read,\n  Grep", ["Read", "Grep"]],
  ["tools: Read # , Bash", ["Read"]],
  ["tools: *, Read # , Bash", ["*", "Read"]],
  ['tools: "Read", "Grep"', ["Read", "Grep"]],
  ["tools: Bash(git add:*, git commit:*), Read", ["Bash(git add:*, git commit:*)", "Read"]],
  ["tools: [Bash(git add, Write, git commit), Read]", ["Bash(git add, Write, git commit)", "Read"]],
  ["tools: Bash(echo $(id), Write, x), Read", ["Bash(echo $(id), Write, x)", "Read"]],
  ["tools: *", ["*"]],
  ["tools: []", []],
  ["tools:", []],
  ["allowedTools: Bash", null],
])("%j lists the same tools whether or not the rest is YAML", (lines, tools) => {
  expect(readAgentFile(file(lines))?.tools).toEqual(tools);
  expect(readAgentFile(file(NOT_YAML, lines))?.tools).toEqual(tools);
});

test.each([
  [NOT_YAML, "Use it often. Example: after a merge"],
  ['description: See <example>\\nuser: "Hi"</example>', 'See <example>\\nuser: "Hi"</example>'],
  ["description: When: now\n  user: Hi\nhttps://example.com", "When: now\n  user: Hi\nhttps://example.com"],
  ['description: "Quoted: yes"', "Quoted: yes"],
  ['description: "Quoted" at first', '"Quoted" at first'],
  ["description: >\n  Folded\n  lines", "Folded lines"],
  ["description: [Draft]", "[Draft]"],
  ["description: *Always* use it", "*Always* use it"],
  ["description: !important", "!important"],
  ["description: 1.10", "1.10"],
])("the description %j is read whole", (lines, description) => {
  expect(readAgentFile(file(lines, "model: haiku"))).toMatchObject({ description, model: "haiku" });
});

test.each(["\r\n", "\r", " \n"])("lines may end in %j", (ending) => {
  const text = file(NOT_YAML, "tools:", "  - Read", "model: opus");
  expect(readAgentFile(text.replaceAll("\n", ending))).toEqual(readAgentFile(text));
});

test.each(["disallowedTools", "disallowed-tools", "disallowed_tools"])("%s is a restriction", (key) => {
  expect(readAgentFile(file(`${key}: Write`))).toMatchObject({ disallowedTools: ["Write"], otherKeys: [] });
});

test.each(['"disallowedTools"', "'disallowedTools'", "disallowedTools\u00a0"])(
  "%j is a restriction whether or not the rest is YAML",
  (key) => {
    for (const description of ["description: Plain", NOT_YAML])
      expect(readAgentFile(file(description, "tools: Bash", `${key}: Bash`))?.disallowedTools).toEqual(["Bash"]);
  },
);

test.each([" disallowedTools: Bash", "disallowedTools = Bash", "disallowedTools：Bash", "Disallowed Tools: Bash"])(
  "%j is not lost in the field above it",
  (line) => {
    expect(() => readAgentFile(file(NOT_YAML, "tools: Read, Bash", line))).toThrow("is not written as a key");
  },
);

test("a restriction that is commented out, or only spoken of, is none", () => {
  const text = file("description: It has no disallowedTools: none", "# disallowedTools: Bash");
  expect(readAgentFile(text)?.disallowedTools).toEqual([]);
});

test.each(["", "# Notes\n---\nname: scout\n---\nText", "----\nname: scout\n---\nText"])("%j is no agent", (text) => {
  expect(readAgentFile(text)).toBeUndefined();
});

test.each([
  ["---\nname: scout\nText", "no closing line"],
  ["---\n---\nText", "no name"],
  ["---\nname: scout\n---\n \n", "no instructions"],
  [file("tools: Read", "tools: Bash"), "tools: is given twice"],
  [file("disallowedTools:\n  Bash: true"), "disallowedTools: must be a list"],
  [file("model: [opus]"), "model: must be a text"],
  [file(`description: ${"[".repeat(limits.agentFrontMatter)}`), "longer than the limit"],
])("a file that cannot be read says why (%#)", (text, problem) => {
  expect(() => readAgentFile(text)).toThrow(problem);
});

const toolNames = fc.array(fc.constantFrom("Read", "Bash(git add, git commit)", "mcp__docs__*", "*"), { maxLength: 3 });

test("what a library wrote as front matter is read back, whatever the description holds", () => {
  const descriptions = fc.array(fc.oneof(anyText, fc.constantFrom("---", "\n", "\u2028", "\ntools: Bash\n")), {
    maxLength: 5,
  });
  const property = fc.property(descriptions, toolNames, toolNames, (parts, tools, disallowedTools) => {
    const written = stringify({ description: `About ${parts.join("")}`, tools, disallowedTools });
    const { description } = parse(written);
    expect(readAgentFile(file(written))).toMatchObject({
      description: description.trim(),
      tools,
      disallowedTools,
      system: "Look around.",
    });
  });
  fc.assert(property, seeded(300));
});

test("damage to other lines gives an agent with the same restriction, or a reason", () => {
  const others = fc.constantFrom(
    NOT_YAML,
    "description: >\n  Folded\n  lines\nmodel: opus",
    "tools:\n  - Read\n  - [Grep]",
  );
  const property = fc.property(
    mutated(others, ["&a ", "*a", "? ", "!!set "]),
    toolNames,
    (damaged, disallowedTools) => {
      const text = file(`disallowedTools: ${JSON.stringify(disallowedTools)}`, `color: red\n${damaged}`);
      const { value, refusal } = outcomeOf(() => readAgentFile(text), UnreadableFile);
      if (!refusal) expect(value).toMatchObject({ name: "scout", disallowedTools });
    },
  );
  fc.assert(property, seeded(500));
});

test("front matter whose keys are maps within maps takes no longer than any other", () => {
  expect(readAgentFile(file(`a: ${"{".repeat(300)}${"}".repeat(300)}`))).toMatchObject({ otherKeys: ["a"] });
});

test("front matter is read up to its limit", () => {
  const ofLength = (length: number) => `---\n${"name: scout\ndescription: ".padEnd(length - 1, "a")}\n---\nLook.`;
  expect(readAgentFile(ofLength(limits.agentFrontMatter))?.description).toMatch(/^a{16000,}$/);
  expect(() => readAgentFile(ofLength(10 * limits.agentFrontMatter))).toThrow(`${limits.agentFrontMatter} characters`);
});
