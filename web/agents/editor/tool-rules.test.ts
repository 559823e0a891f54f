import { expect, test } from "vitest";
import {
  checkerOf,
  checkTools,
  modeOf,
  rebaseRules,
  selectServer,
  sortedRules,
  switchMode,
  type ToolRules,
} from "./tool-rules.ts";

const listed = ["read", "write", "drop"];
const saved: ToolRules = {
  externalMcpServers: ["notes", "files", "unseen"],
  disabledMcpTools: { notes: ["drop", "gone"], unseen: ["wipe"] },
  allowedMcpTools: { files: ["read", "gone"] },
  pinnedMcpTools: { notes: ["read"] },
};

test("unchecking a tool disables and unpins it, and touches no other rule", () => {
  expect(checkTools(saved, "notes", ["read"], false)).toEqual({
    ...saved,
    disabledMcpTools: { notes: ["drop", "gone", "read"], unseen: ["wipe"] },
    pinnedMcpTools: {},
  });
});

test("checking every listed tool leaves an unlisted one disabled", () => {
  expect(checkTools(saved, "notes", listed, true).disabledMcpTools).toEqual({ notes: ["gone"], unseen: ["wipe"] });
});

test("unchecking the last of the only tools leaves none, not all", () => {
  const rules = checkTools(saved, "files", ["read", "gone"], false);
  expect(rules.allowedMcpTools).toEqual({ files: [] });
  expect(listed.filter(checkerOf(rules, "files"))).toEqual([]);
});

test.each([
  ["notes", "only", "except"],
  ["files", "except", "only"],
] as const)("switching %s to the other mode keeps its checks, and switching back its rules", (server, other, own) => {
  const switched = switchMode(saved, saved, server, listed, other);
  expect(modeOf(switched, server)).toBe(other);
  expect(listed.filter(checkerOf(switched, server))).toEqual(listed.filter(checkerOf(saved, server)));
  expect(sortedRules(switchMode(switched, saved, server, listed, own))).toEqual(sortedRules(saved));
});

test("taking a server away and giving it back changes nothing", () => {
  const again = selectServer(selectServer(saved, "notes", false), "notes", true);
  expect(JSON.stringify(sortedRules(again))).toBe(JSON.stringify(sortedRules(saved)));
});

test("a server named like a property of every object has no rules", () => {
  expect(modeOf(saved, "constructor")).toBe("except");
  expect(checkTools(saved, "constructor", ["read"], false).disabledMcpTools.constructor).toEqual(["read"]);
});

test("an edit keeps what someone else has changed meanwhile", () => {
  const edited = checkTools(checkTools(saved, "notes", ["drop"], true), "files", ["write"], true);
  const narrowed = checkTools(checkTools(saved, "notes", ["write"], false), "files", ["read"], false);
  expect(rebaseRules(saved, edited, selectServer(narrowed, "unseen", false))).toEqual({
    externalMcpServers: ["notes", "files"],
    disabledMcpTools: { notes: ["gone", "write"], unseen: ["wipe"] },
    allowedMcpTools: { files: ["gone", "write"] },
    pinnedMcpTools: { notes: ["read"] },
  });
});
