import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../../tests/support/fuzz.ts";
import { NewServer } from "../../servers/schemas.ts";
import { serverNames } from "./names.ts";

test.each([
  ["team_notes-2", /^team_notes-2$/],
  ["Team Notes (EU)", /^team-notes-eu$/],
  ["acme.labs__Wiki", /^acme-labs-wiki$/],
  ["Zürich Café", /^zurich-cafe$/],
  ["MCP", /^mcp-server$/],
  ["patchbay", /^patchbay-server$/],
  ["git.example.com/acme/tools/tree/main/weather/", /^weather$/],
  ["acme-warehouse-eu-orders-mcp-server", /^acme-warehouse-eu-orders$/],
  ["acme-warehouse-eu-shipments", /^acme-eu-shipments$/],
  ["OneWordThatGoesOnForFarTooLong", /^onewordthatgoesonfo-[0-9a-f]{4}$/],
  ["天气", /^server-[0-9a-f]{4}$/],
])("%s", (written, expected) => {
  expect(serverNames([written]).get(written)).toMatch(expected);
});

test("a name that is fine as it is keeps it, wherever it stands", () => {
  const names = serverNames(["Wiki", "wiki"]);
  expect(names.get("wiki")).toBe("wiki");
  expect(names.get("Wiki")).toMatch(/^wiki-[0-9a-f]{4}$/);
  expect(serverNames(["wiki", "other", "Wiki"]).get("Wiki")).toBe(names.get("Wiki"));
});

test("any names become valid and distinct ones", () => {
  const name = fc.oneof(fc.string({ unit: "binary" }), fc.stringMatching(/^[aA_/ -]{0,30}$/));
  fc.assert(
    fc.property(fc.uniqueArray(name), (written) => {
      const names = [...serverNames(written).values()];
      expect(new Set(names).size).toBe(written.length);
      expect(names.filter((each) => !NewServer.shape.name.safeParse(each).success)).toEqual([]);
    }),
    seeded(),
  );
});
