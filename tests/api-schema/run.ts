// What runs inside the fence: Patchbay, its fixtures, Schemathesis, and the server that its hooks ask for real records.
import assert from "node:assert";
import { writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { listen, sendJson } from "../fixtures/http.ts";
import type { Json } from "../support/patchbay.ts";
import { startProcess } from "../support/processes.ts";
import { accountScenes } from "./account-scenes.ts";
import { agentScenes } from "./agent-scenes.ts";
import { withClosedReplies } from "./closed-replies.ts";
import { serverScenes } from "./server-scenes.ts";
import { createStage } from "./stage.ts";
import { createWorld } from "./world.ts";

export type Outcome = {
  operations: string[];
  /** Of every reply, by operation. */
  statuses: Record<string, number[]>;
  /** Each operation's first reply. */
  refusals: Record<string, string>;
  faults: string[];
  /** Schemathesis's exit code, and what it printed. */
  code: number | null;
  report: string;
};

const CHECKS = [
  "not_a_server_error",
  "status_code_conformance",
  "content_type_conformance",
  "response_headers_conformance",
  "response_schema_conformance",
];

const addresses = Object.values(networkInterfaces()).flat();
assert(
  addresses.every((address) => address?.internal),
  "This runs only where loopback is all there is.",
);

const folder = process.argv[2] as string;
const { PYTHON = "", API_SCHEMA_SECONDS, API_SCHEMA_SEED = "", API_SCHEMA_ONLY } = process.env;
const only = API_SCHEMA_ONLY || ".";

const world = await createWorld(folder);
const { patchbay } = world;
const document = (await patchbay.api("GET", "/api/openapi.json")).body;
assert(world.owner.cookie.includes(`${document.components.securitySchemes.session.name}=`), "The cookie is misnamed.");
writeFileSync(join(folder, "openapi.json"), JSON.stringify(withClosedReplies(document)));
const operations = Object.entries<Json>(document.paths).flatMap(([path, methods]) =>
  Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
);

const stage = await createStage(world, operations, {
  ...accountScenes(world),
  ...serverScenes(world),
  ...agentScenes(world),
});
const forHooks = await listen(async (request, response) => {
  try {
    const message: Json = await json(request);
    sendJson(response, 200, request.url === "/next" ? await stage.next(message) : await stage.replied(message));
  } catch (error) {
    sendJson(response, 500, { error: String(error) });
  }
}, "");

const args = [
  ["-m", "schemathesis.cli", "--config-file", join(import.meta.dirname, "schemathesis.toml")],
  ["run", "openapi.json", "--url", patchbay.url, "--checks", CHECKS.join(), "--include-name-regex", only],
  ["--seed", API_SCHEMA_SEED],
  API_SCHEMA_SECONDS
    ? ["--phases", "coverage,fuzzing", "--max-examples", "40", "--max-time", API_SCHEMA_SECONDS]
    : ["--phases", "fuzzing", "--max-examples", "6"],
].flat();
const hooks = { SCHEMATHESIS_HOOKS: join(import.meta.dirname, "hooks.py"), STAGE: forHooks.url };
const env = { ...process.env, ...hooks, PLACES: JSON.stringify(world.places), COLUMNS: "160" };
const schemathesis = startProcess(PYTHON, args, env, folder);

const outcome: Outcome = {
  code: await schemathesis.exited,
  report: schemathesis.output(),
  operations: operations.filter((name) => new RegExp(only).test(name)),
  statuses: stage.statuses,
  refusals: stage.firstReplies,
  faults: [...new Set(patchbay.output().match(/Fault while .*/g))],
};
writeFileSync(join(folder, "outcome.json"), JSON.stringify(outcome));
await patchbay.stop();
// The fence ends the fixtures' processes.
process.exit(0);
