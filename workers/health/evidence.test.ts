import { expect, test, vi } from "vitest";
import { UpstreamFailure } from "../upstream/index.ts";
import { reportCall } from "./evidence.ts";

const shared = { type: "stdio", authType: "none" };
const personal = { ...shared, authType: "personalKey" };

// A check starts a process whatever its back-off, and a member's own never counts as known to be down.
test.each([
  ["a shared process that ends prompts a check", shared, "exited", 1],
  ["a member's own process that ends prompts none", personal, "exited", 0],
  ["an install that fails for every member prompts one", personal, "install_failed", 1],
  ["a refused login prompts none", { ...shared, type: "http", authType: "oauth2" }, "needs_login", 0],
])("%s", (id, server, code, prompts) => {
  const prompt = vi.fn(async () => undefined);
  const runtime = { env: { HEALTH_MONITOR: { getByName: () => ({ prompt }) } }, waitUntil: () => undefined };
  reportCall(runtime, { ...server, id }, new UpstreamFailure(code, "It failed."));
  expect(prompt).toHaveBeenCalledTimes(prompts);
});
