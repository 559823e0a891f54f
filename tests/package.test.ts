// The packed package, installed outside the checkout and started by the machine's own Node.
import { execFile } from "node:child_process";
import { globSync, lstatSync, renameSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { root } from "../cli/launcher/paths.ts";
import { codexEntries, homeAt } from "./support/bridge.ts";
import { connect } from "./support/clients.ts";
import { launcherEnv, startPatchbay } from "./support/patchbay.ts";
import { startProcess } from "./support/processes.ts";
import { forThisTest } from "./support/setup.ts";
import { addStdioServer, temporaryFolder } from "./support/stdio.ts";

/** As in a new terminal: nothing of the checkout, or of the npm that runs the tests, apart from its registry. */
function outsideEnv(settings: Record<string, string> = {}): NodeJS.ProcessEnv {
  const kept = Object.entries(launcherEnv(settings)).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache)$)|NODE(_ENV|_PATH)?$|INIT_CWD|WRANGLER_|CLOUDFLARE_)/.test(name),
  );
  const path = process.env.PATH?.split(":").filter((folder) => !folder.includes("node_modules"));
  return { ...Object.fromEntries(kept), PATH: path?.join(":") };
}

async function run(cwd: string, command: string, args: string[], settings?: Record<string, string>): Promise<string> {
  return (await promisify(execFile)(command, args, { cwd, env: outsideEnv(settings) })).stdout;
}

function stateOf(folder: string): string[] {
  const names = globSync(["**", "**/.*"], { cwd: folder }).sort();
  return names.map((name) => `${name} ${lstatSync(join(folder, name)).mtimeMs}`);
}

test("it serves, calls a stdio server and backs up, with no build and no write to itself", {
  timeout: 300_000,
}, async () => {
  const [packed, folder] = [temporaryFolder(), temporaryFolder({ "package.json": "{}" })];
  const [{ filename, files }] = JSON.parse(await run(root, "npm", ["pack", "--json", "--pack-destination", packed]));
  expect(files.filter(({ path }: { path: string }) => /\.tsx?$|secrets\.json/.test(path))).toEqual([]);
  await run(folder, "npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", join(packed, filename)]);
  expect(globSync("node_modules/{vite,typescript}", { cwd: folder })).toEqual([]);

  const [bin, installed] = [join(folder, "node_modules/.bin/patchbay"), join(folder, "node_modules/patchbay")];
  const before = stateOf(installed);
  const patchbay = await forThisTest(
    startPatchbay({ launch: (settings) => startProcess(bin, ["serve"], outsideEnv(settings), folder) }),
  );
  expect(await (await addStdioServer(patchbay)).call("echo", { text: "packed" })).toBe("packed");
  const home = temporaryFolder();
  await run(folder, bin, ["sync", "codex"], {
    ...homeAt(home),
    PATCHBAY_URL: patchbay.url,
    PATCHBAY_API_KEY: patchbay.apiKey,
  });
  const [entry] = Object.values(codexEntries(home));
  expect(await (await connect("legacy", { ...entry, env: { PATH: "" } })).toolNames()).toContain("echo");
  expect(await (await fetch(patchbay.url)).text()).toContain("/assets/");
  expect(patchbay.output()).not.toContain("Building");

  await run(folder, bin, ["backup", "backup.tar.gz"], { DATA_DIR: patchbay.dataDir });
  expect(await run(folder, bin, ["restore", "backup.tar.gz"])).toContain(`Restored ${folder}/.data`);
  expect(await patchbay.halt()).toBe(0);
  await patchbay.restart();
  expect(stateOf(installed)).toEqual(before);

  // Each command's module loads, so none leans on what only a checkout has.
  const commands = [...(await run(folder, bin, ["--help"])).matchAll(/^ {2}([a-z][a-z-]+) /gm)].map(([, name]) => name);
  expect(commands).toContain("serve");
  for (const name of commands.filter((each) => each !== "help")) await run(folder, bin, [name, "--help"]);

  // As when npm runs no install scripts. A machine with a new Node needs none.
  renameSync(join(folder, "node_modules/node/bin/node"), join(folder, "node"));
  const answer = await run(folder, bin, ["--version"]).catch(({ stderr }) => stderr);
  expect(answer).toMatch(/^\d+\.\d+\.\d+\n$|did not run the install script[\s\S]*npm run preinstall/);
});
