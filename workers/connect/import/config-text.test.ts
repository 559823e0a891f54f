import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import * as toml from "smol-toml";
import { describe, expect, test } from "vitest";
import * as yaml from "yaml";
import { anyText, mutated, outcomeOf, seeded } from "../../../tests/support/fuzz.ts";
import { ApiError, errorResponse } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { readEntry } from "./client-entry.ts";
import { readConfig } from "./config-text.ts";
import { findEntries } from "./find-entries.ts";
import { toRecord } from "./to-record.ts";

const CONFIG = { mcpServers: { notes: { command: "node", args: ["https://a.example//b", "/* c */"] } } };
const SAMPLES = {
  json: JSON.stringify(CONFIG, null, 2),
  toml: '# Mine\n[mcpServers.notes]\ncommand = "node"\nargs = ["https://a.example//b", "/* c */",]',
  yaml: '# Mine\nmcpServers:\n  notes:\n    command: node\n    args: ["https://a.example//b", "/* c */"]',
};
const FENCE = "```";

async function refusal(text: string, fileName?: string) {
  try {
    readConfig(text, fileName);
  } catch (error) {
    return errorResponse(error as ApiError).json<{ error: string; code: string; line: number; column: number }>();
  }
  throw new Error("The text was read.");
}

describe.each(Object.entries(SAMPLES))("%s", (language, text) => {
  test.each([
    ["as it is", text],
    ["after a byte-order mark", `\uFEFF${text}`],
    ["with CRLF", text.replaceAll("\n", "\r\n")],
    ["as copied from a web page", text.replace(/^ +/gm, (indent) => "\u00A0".repeat(indent.length))],
    ["between blank lines", `\n\n${text}\n\n`],
    ["in a fence", `${FENCE}${language}\n${text}\n${FENCE}`],
    ["in a fence of tildes", `~~~\n${text}\n~~~\n`],
    ["in a fence that is not closed", `${FENCE}\n${text}`],
    ["in a fence that closes on the last line", `${FENCE}\n${text}${FENCE}`],
    ["with all of a mark, a fence and CRLF", `\uFEFF${FENCE}${language}\n${text}\n${FENCE}\n`.replaceAll("\n", "\r\n")],
    ["in a README", `# Notes\nInstall:\n${FENCE}sh\nnpm i\n${FENCE}\nThen:\n${FENCE}\n${text}\n${FENCE}\nEnjoy.`],
    ["in a list of steps", `1. Add this:\n${`${FENCE}\n${text}\n${FENCE}`.replace(/^/gm, "   ")}`],
  ])("reads %s", (_form, pasted) => {
    expect(readConfig(pasted)).toEqual(CONFIG);
  });

  test("reads under a misleading file name", () => {
    expect(readConfig(text, language === "toml" ? "mcp.json" : "config.toml")).toEqual(CONFIG);
  });
});

test.each([
  ["comments and trailing commas", '// Mine\n{ /* one */ "a": { "args": ["x",], }, // two\n}'],
  ["a bare entry", '"a": {"args": ["x"]}'],
  ["a bare entry with its comma and a comment", '  "a": {\n"args": ["x"]},  // last'],
  ["a bare entry with its brace on the next line", '"a":\n{"args": ["x"]}'],
  ["a fence on one line", `${FENCE}json {"a": {"args": ["x"]}} ${FENCE}`],
  ["YAML with quoted names", '"a":\n  "args": [x]'],
])("reads %s", (_form, text) => {
  expect(readConfig(text)).toEqual({ a: { args: ["x"] } });
});

test("a fence inside a YAML value is part of the value", () => {
  const prompt = `${FENCE}json\n{}\n${FENCE}\n`;
  expect(readConfig(`prompt: |\n${prompt.replace(/^(?=.)/gm, "  ")}`)).toEqual({ prompt });
});

test("numbers keep their spelling", () => {
  const env = { ID: "9007199254740993", VERSION: "1.10" };
  expect(readConfig('{"ID": 9007199254740993, "VERSION": 1.10}')).toEqual(env);
  expect(readConfig("ID: 9007199254740993\nVERSION: 1.10\nPIN: 0123")).toEqual({ ...env, PIN: "0123" });
  expect(readConfig("ID = 9007199254740993")).toEqual({ ID: 9007199254740993n });
});

test.each([
  ["a missing comma", '{\n  "a": "hunter2"\n  "b": 1\n}', 3, 3, "comma"],
  ["the same with CRLF", '{\r\n  "a": "hunter2"\r\n  "b": 1\r\n}', 3, 3, "comma"],
  ["the same in a fence", `Here:\n${FENCE}json\n{\n  "a": "hunter2"\n  "b": 1\n}\n${FENCE}`, 5, 3, "comma"],
  ["a fault after a byte-order mark", '\uFEFF{"a" "hunter2"}', 1, 7, "colon"],
  ["a fault in a bare entry", '"a": {"b" "hunter2"}', 1, 11, "colon"],
  ["a bare entry that is cut short", '"a": {"b": "hunter2"\n', 1, 21, "closing }"],
  ["a bare entry with a brace too many", '"a": {"b": "hunter2"}\n}\n', 2, 1, "no opening"],
  ["typographic quotes", "{\n  “a”: “hunter2”\n}", 2, 3, "straight double quotes"],
  ["a non-breaking space", 'a =\u00A0"hunter2"', 1, 4, "non-breaking space"],
  ["a Windows path", '{"a": "C:\\Users\\hunter2"}', 1, 7, "backslash"],
  ["broken TOML", `${FENCE}\n[a]\r\nb = hunter2\n${FENCE}`, 3, 5, "TOML"],
  ["broken YAML", 'a:\n  b: "hunter2" c\n', 2, 16, "YAML"],
  ["a YAML tag", "a: !hunter2\n", 1, 4, "needs quotes"],
  ["a YAML alias", "a: *hunter2\n", 1, 4, "needs quotes"],
  ["prose", "\n  my password is hunter2", 2, 3, "not JSON, TOML or YAML"],
  ["nothing", " \n", 2, 1, "no config"],
])("%s gets its place, and is not quoted", async (_fault, text, line, column, cause) => {
  const body = await refusal(text);
  expect(body).toMatchObject({ code: "unreadable_config", line, column });
  expect(body.error).toContain(`line ${line}, column ${column}`);
  expect(body.error).toContain(cause);
  expect(body.error).not.toContain("hunter2");
});

test("the file's name says what a text should have been", async () => {
  expect((await refusal("mcpServers {", "mcp.json")).error).toMatch(/^The JSON cannot be read at line 1, column 1/);
});

test.each([
  ["JSON", `{"a":${"[".repeat(50_000)}`],
  ["TOML", `a = ${"[".repeat(50_000)}`],
  ["YAML", `a: ${"[".repeat(50_000)}`],
  [
    "YAML aliases",
    Array.from({ length: 12 }, (_, n) => `a${n}: &a${n} [${n ? `*a${n - 1},`.repeat(4) : 1}]`).join("\n"),
  ],
])("%s that nests without end is refused", async (_syntax, text) => {
  expect((await refusal(text)).code).toBe("unreadable_config");
});

test("a text over the limit is refused", async () => {
  expect((await refusal(" ".repeat(limits.importCharacters + 1))).code).toBe("too_large");
  expect((await refusal(`a: ${"b".repeat(limits.importYamlOrToml)}`)).code).toBe("too_large");
});

describe("for any config", () => {
  const WRITERS = [
    JSON.stringify,
    (config: object) => JSON.stringify(config, null, "\t"),
    toml.stringify,
    yaml.stringify,
  ];
  const WRAPPINGS = [
    (text: string) => text,
    (text: string) => `\uFEFF${text}`,
    (text: string) => `Add this to your file\n${FENCE}\n${text.replace(/\n$/, "")}\n${FENCE}\nEnjoy.`,
  ];
  const text = anyText.map((each) => each.toWellFormed().replace(/[`~]/g, ""));
  const server = fc.record({
    command: text,
    args: fc.array(text, { maxLength: 3 }),
    env: fc.dictionary(text, text, { maxKeys: 2 }),
  });
  const configs = fc.record({ mcpServers: fc.dictionary(text, server, { minKeys: 1, maxKeys: 2 }) });

  test("what a library wrote of it is read back", () => {
    const property = fc.property(
      configs,
      fc.constantFrom(...WRITERS),
      fc.constantFrom(...WRAPPINGS),
      (config, write, wrap) => {
        const written = write(config);
        // An indentation of non-breaking spaces is taken for a web page's.
        fc.pre(
          !/^ *\u00A0/m.test(written) &&
            (write !== yaml.stringify || isDeepStrictEqual(yaml.parse(written), structuredClone(config))),
        );
        expect(readConfig(wrap(written))).toEqual(config);
      },
    );
    fc.assert(property, seeded(200));
  });

  test("damage gives a reading, or a refusal that points into the text and quotes no secret", () => {
    const config = {
      mcpServers: {
        a: { command: "npx", args: ["-y", 1], env: { KEY: "hunter2" } },
        b: { url: "https://a.example", headers: { A: "hunter2" } },
      },
    };
    const valid = fc.constantFrom(...WRITERS.flatMap((write) => WRAPPINGS.map((wrap) => wrap(write(config)))));
    const property = fc.property(mutated(valid, ["&a ", "*a", "<<: ", "!!binary ", "? ", "__proto__"]), (damaged) => {
      const { value: found = [], refusal } = outcomeOf(() => findEntries(readConfig(damaged)), ApiError);
      const refusals = found.map(
        ({ settings }) => outcomeOf(() => toRecord(readEntry(settings), new Map()), ApiError).refusal,
      );
      // A secret that damage has made the name of a field is named as that.
      for (const each of [refusal, ...refusals])
        expect(each?.message.replace(each.field, "") ?? "").not.toContain("hunter2");
      if (refusal?.code !== "unreadable_config") return;
      const { line, column } = refusal.details;
      expect(column).toBeLessThanOrEqual(damaged.split(/\r\n?|\n/)[line - 1].length + 1);
    });
    fc.assert(property, seeded(1000));
  });
});

test("YAML whose keys are maps within maps takes no longer than any other", () => {
  expect(readConfig(`a: ${"{".repeat(300)}${"b,".repeat(30_000)}${"}".repeat(300)}\nc: d`)).toMatchObject({ c: "d" });
});
