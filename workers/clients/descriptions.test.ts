import { expect, test } from "vitest";
import { limits } from "../platform/limits.ts";
import { describeClient } from "./descriptions.ts";

test("a client's name is cut at the limit", () => {
  const name = "n".repeat(limits.clientNameLength);
  for (const given of [name, `${name}n`]) expect(describeClient({ clientId: "a", name: given }).name).toBe(name);
});
