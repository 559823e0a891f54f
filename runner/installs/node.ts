import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { asObject } from "../../workers/platform/json.ts";
import { Refused } from "../refusal.ts";
import { CODE, isTypeScript, type Layout, upwardFrom } from "./layout.ts";
import { findInstallRoot, readManifest, siblingsToBuild } from "./node-workspaces.ts";
import type { PackageCommand } from "./package-command.ts";
import type { Built } from "./recipes.ts";
import type { Workshop } from "./workshop.ts";

/** Node's own support for TypeScript lacks enums, and imports that name a `.js` file or no extension. */
const TSX = "tsx@4.23.16";
const TOOLS = "tools";
const NPM_FLAGS = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=http"];

type Manager = { name: string; lockFile: string; install: string[] };

/** What `npx` would run, without npx itself: that would hold the credentials while it installs, and stay in between. */
export async function installNodePackages(workshop: Workshop, { packages, program }: PackageCommand): Promise<Built> {
  workshop.step(`Installing ${packages.join(", ")}`);
  const lockFiles = await installInto(workshop, ".", packages);
  const names = Object.keys(asObject((await readManifest(workshop, "."))?.dependencies));
  const manifests = await Promise.all(names.map((name) => readManifest(workshop, join("node_modules", name))));

  const [name = ""] = names;
  const { bin } = manifests[0] ?? {};
  const programs = typeof bin === "string" ? { [basename(name)]: bin } : asObject(bin);
  const chosen =
    program ?? (new Set(Object.values(programs)).size === 1 ? Object.keys(programs)[0] : undefined) ?? basename(name);
  if (!workshop.has("node_modules/.bin", chosen)) {
    const offered = Object.keys(programs).join(", ") || "none";
    throw new Refused("install_failed", `The package ${name} has no program named ${chosen}. It has: ${offered}.`);
  }
  return {
    tool: "npm",
    packages: names.map((each, index) => `${each}@${manifests[index]?.version}`),
    start: [workshop.path("node_modules/.bin", chosen)],
    binFolders: [workshop.path("node_modules/.bin")],
    lockFiles,
  };
}

export async function installNodeProject(
  workshop: Workshop,
  entryPath: string,
  layout: Layout,
  hasOwnCommand: boolean,
): Promise<Built> {
  const binFolders = upwardFrom(layout.installPath).map((folder) => workshop.path(CODE, folder, "node_modules/.bin"));
  const built: Built = { tool: "none", packages: [], start: null, binFolders, lockFiles: [] };
  const found = await findInstallRoot(workshop, layout.installPath);
  if (found !== undefined) {
    const root = join(CODE, found.root);
    const manager = await chooseManager(workshop, root, found.isWorkspace);
    workshop.step(`Installing dependencies with ${manager.name}`);
    await workshop.run(root, manager.install, {
      YARN_NODE_LINKER: "node-modules",
      YARN_ENABLE_IMMUTABLE_INSTALLS: "false",
    });
    built.tool = manager.name;
    built.lockFiles.push(join(root, manager.lockFile));
    for (const sibling of await siblingsToBuild(workshop, join(CODE, found.member))) {
      workshop.step(`Building ${basename(sibling)}`);
      await workshop.run(sibling, ["npm", "run", "build"]);
    }
  }

  const entry = workshop.path(CODE, entryPath);
  if (!isTypeScript(entryPath)) return { ...built, start: hasOwnCommand ? null : ["node", entry] };
  workshop.step("Installing the TypeScript loader");
  built.lockFiles.push(...(await installInto(workshop, TOOLS, [TSX])));
  binFolders.push(workshop.path(TOOLS, "node_modules/.bin"));
  const loader = pathToFileURL(workshop.path(TOOLS, "node_modules/tsx/dist/loader.mjs")).href;
  return { ...built, start: hasOwnCommand ? null : ["node", "--import", loader, entry] };
}

async function installInto(workshop: Workshop, folder: string, packages: string[]): Promise<string[]> {
  const [manifest, lock] = [join(folder, "package.json"), join(folder, "package-lock.json")];
  const isRebuilt = workshop.has(lock);
  if (!isRebuilt) await workshop.write(manifest, '{ "private": true }\n');
  await workshop.run(folder, ["npm", "install", ...NPM_FLAGS, "--save-exact", "--", ...(isRebuilt ? [] : packages)]);
  return [manifest, lock];
}

/** By the lock file or `packageManager`. pnpm and Yarn are fetched for the install, at the version that is named. */
async function chooseManager(workshop: Workshop, root: string, isWorkspace: boolean): Promise<Manager> {
  const declared = String((await readManifest(workshop, root))?.packageManager);
  const [, named, version] = /^(pnpm|yarn)@(\d+\.\d+\.\d+)/.exec(declared) ?? [];
  const through = (spec: string): string[] => ["npm", "exec", "--yes", `--package=${spec}`, "--"];
  if (named === "pnpm" || ["pnpm-lock.yaml", "pnpm-workspace.yaml"].some((file) => workshop.has(root, file))) {
    const install = [
      ...through(`pnpm@${(named === "pnpm" && version) || 10}`),
      "pnpm",
      "install",
      "--no-frozen-lockfile",
    ];
    return { name: "pnpm", lockFile: "pnpm-lock.yaml", install };
  }
  if (named === "yarn" || workshop.has(root, "yarn.lock")) {
    const wanted = version ?? (workshop.has(root, ".yarnrc.yml") ? "4" : "1");
    const spec = /^1\b/.test(wanted) ? `yarn@${wanted}` : `@yarnpkg/cli-dist@${wanted}`;
    return { name: "Yarn", lockFile: "yarn.lock", install: [...through(spec), "yarn", "install"] };
  }
  // Outside a workspace npm only links a sibling's folder, and leaves out what that depends on.
  const install = ["npm", "install", ...NPM_FLAGS, ...(isWorkspace ? [] : ["--install-links"])];
  return { name: "npm", lockFile: "package-lock.json", install };
}
