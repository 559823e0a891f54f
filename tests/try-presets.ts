// `npm run presets:try [name…]`: installs each preset's package, and starts it with dummy credentials and no network.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Preset, PresetMethod } from "../workers/connect/presets/schemas.ts";
import { type Json, type Patchbay, startPatchbay } from "./support/patchbay.ts";

const PATIENCE_MS = 10 * 60_000;

/** These log in to their vendor before they answer, so the most to expect is that they get as far as trying. */
const NEEDS_VENDOR: Record<string, RegExp> = { slack: /slack\.com\/api\/auth\.test/ };

type Outcome = { passed: boolean; text: string };

async function tryMethod(patchbay: Patchbay, preset: Preset, method: PresetMethod, folder: string): Promise<Outcome> {
  const reply = await patchbay.api("POST", "/api/mcp/servers", {
    name: preset.name,
    source: { kind: "preset", presetName: preset.name, method: method.id },
    credentials: Object.fromEntries(method.fields.map(({ key, example }) => [key, example ?? "dummy-value"])),
    mounts: preset.needsMounts ? [{ path: folder }] : [],
    network: false,
  });
  if (reply.status !== 201) return { passed: false, text: `refused: ${reply.body.error}` };

  const path = `/api/mcp/servers/${reply.body.id}`;
  const deadline = Date.now() + PATIENCE_MS;
  let record: Json = reply.body;
  while (record.starting && Date.now() < deadline) {
    await sleep(500);
    record = (await patchbay.api("GET", path)).body;
  }
  const log = (await patchbay.api("GET", `${path}/process`)).text;
  await patchbay.api("DELETE", path);

  if (record.status === "connected") return { passed: record.toolCount > 0, text: `${record.toolCount} tools` };
  if (NEEDS_VENDOR[preset.name]?.test(log))
    return { passed: true, text: "starts, but lists nothing without its vendor" };
  return { passed: false, text: `failed: ${record.lastError ?? "it is still starting"}` };
}

const wanted = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "patchbay-mount-"));
const patchbay = await startPatchbay();
try {
  const presets: Preset[] = (await patchbay.api("GET", "/api/mcp/presets")).body;
  // A method for each member runs the same package as the shared one.
  const trials = presets.flatMap((preset) => {
    const method = preset.methods.find(({ type, kind }) => type === "stdio" && kind !== "personalKey");
    return method && (wanted.length === 0 || wanted.includes(preset.name)) ? [{ preset, method }] : [];
  });
  const unknown = wanted.find((name) => !trials.some(({ preset }) => preset.name === name));
  if (unknown !== undefined) throw new Error(`There is no preset named "${unknown}" that runs a package.`);

  for (const { preset, method } of trials) {
    const began = Date.now();
    const { passed, text } = await tryMethod(patchbay, preset, method, folder);
    const pinned = method.args?.find((arg) => arg !== "-y") ?? "";
    const seconds = `${Math.round((Date.now() - began) / 1000)} s`;
    console.log(preset.name.padEnd(17), pinned.padEnd(50), seconds.padStart(5), "", text);
    if (!passed) process.exitCode = 1;
  }
} finally {
  await patchbay.stop();
  rmSync(folder, { recursive: true, force: true });
}
