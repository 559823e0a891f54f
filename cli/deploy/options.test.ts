import { expect, test } from "vitest";
import { readOptions } from "./options.ts";

test.each([
  ["--url http://patchbay.example", "--url must be an https address"],
  ["--url https://patchbay.example/mcp", "--url must be an https address"],
  ["--url https://patchbay.example:8443", "--url cannot have a port"],
  ["--url https://other.acme.workers.dev", "must start with the Worker's name"],
  ["--runner-url https://192.0.2.1", "--runner-url must be an https address"],
  ["--container --runner-url https://runner.example", "not both"],
  ["--name Patchbay", "--name must be"],
  ["--var SIGNUP=always", "SIGNUP must be invite or open"],
  ["--var RUNNER_UNCONFINED_COMMANDS=maybe", "must be true or false"],
  ["--var AUTH_SECRET=anything", "--var takes NAME=value"],
  ["--containers", "Unknown option '--containers'"],
])("%s is refused", (args, message) => {
  expect(() => readOptions(args.split(" "))).toThrow(message);
});

test("what is not given is left open, to stay as deployed", () => {
  expect(readOptions([])).toMatchObject({ name: "patchbay", url: undefined, runner: undefined, vars: {} });
});
