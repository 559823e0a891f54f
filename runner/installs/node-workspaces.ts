import { join, matchesGlob, posix, relative } from "node:path";
import { parse as parseYaml } from "yaml";
import { asObject, type JsonObject } from "../../workers/platform/json.ts";
import { isWithin, realOrNothing } from "../host/files.ts";
import { Refused } from "../refusal.ts";
import { CODE, upwardFrom } from "./layout.ts";
import type { Workshop } from "./workshop.ts";

/** `member` is the entry's own package, and `root` the folder in which to install. Both are relative to the code. */
type InstallRoot = { member: string; root: string; isWorkspace: boolean };

export function readManifest(workshop: Workshop, folder: string): Promise<JsonObject | undefined> {
  return readDocument(workshop, join(folder, "package.json"), JSON.parse);
}

/** The nearest package that needs anything or belongs to a workspace. One that only sets `type` is passed over. */
export async function findInstallRoot(workshop: Workshop, from: string): Promise<InstallRoot | undefined> {
  for (const member of upwardFrom(from)) {
    const manifest = await readManifest(workshop, join(CODE, member));
    if (manifest === undefined) continue;
    for (const root of upwardFrom(member)) {
      const patterns = await workspacePatterns(workshop, join(CODE, root));
      const inner = posix.relative(root, member);
      const matches = (pattern: string): boolean => matchesGlob(inner, posix.join(pattern.replace(/^!/, ""), "."));
      const last = patterns.findLast(matches);
      if (inner === "" ? patterns.length > 0 : last && !last.startsWith("!"))
        return { member, root, isWorkspace: true };
    }
    if (dependenciesOf(manifest).length > 0) return { member, root: member, isWorkspace: false };
  }
  return undefined;
}

/** The linked packages that a folder's needs, at any depth, and that have a build script. Each follows those it needs. */
export async function siblingsToBuild(workshop: Workshop, folder: string, seen = new Set([folder])): Promise<string[]> {
  const found: string[] = [];
  for (const name of dependenciesOf((await readManifest(workshop, folder)) ?? {})) {
    const installed = upwardFrom(folder).find((each) => workshop.has(each, "node_modules", name));
    const real = installed && (await realOrNothing(workshop.path(installed, "node_modules", name)));
    const sibling = real && isWithin(workshop.path(CODE), real) ? relative(workshop.folder, real) : undefined;
    if (sibling === undefined || sibling.includes("node_modules") || seen.has(sibling)) continue;
    found.push(...(await siblingsToBuild(workshop, sibling, seen.add(sibling))));
    if (asObject((await readManifest(workshop, sibling))?.scripts).build) found.push(sibling);
  }
  return found;
}

function dependenciesOf({ dependencies, devDependencies, optionalDependencies }: JsonObject): string[] {
  return [dependencies, devDependencies, optionalDependencies].flatMap((each) => Object.keys(asObject(each)));
}

async function workspacePatterns(workshop: Workshop, folder: string): Promise<string[]> {
  const { workspaces } = (await readManifest(workshop, folder)) ?? {};
  const pnpm = await readDocument(workshop, join(folder, "pnpm-workspace.yaml"), parseYaml);
  return [workspaces, asObject(workspaces).packages, pnpm?.packages].flat().filter((each) => typeof each === "string");
}

async function readDocument(
  workshop: Workshop,
  path: string,
  parse: (text: string) => unknown,
): Promise<JsonObject | undefined> {
  const text = await workshop.read(path);
  try {
    return text === undefined ? undefined : asObject(parse(text));
  } catch (error) {
    throw new Refused("install_failed", `${posix.relative(CODE, path)} cannot be read: ${(error as Error).message}`);
  }
}
