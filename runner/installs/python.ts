import { basename, dirname, join, posix } from "node:path";
import type { Launch } from "../../workers/runner/protocol.ts";
import { findProgram, foldersOf } from "../host/toolchain.ts";
import { Refused } from "../refusal.ts";
import { CODE, type Layout, upwardFrom } from "./layout.ts";
import type { PackageCommand } from "./package-command.ts";
import type { Built } from "./recipes.ts";
import type { Workshop } from "./workshop.ts";

const VENV = "venv";
const PINS = "pins.txt";

/** Runs uv on the install's own environment. */
type Uv = (cwd: string, ...args: string[]) => Promise<string>;

export async function installPythonPackages(
  workshop: Workshop,
  { packages, program, python }: PackageCommand,
): Promise<Built> {
  const uv = await createEnvironment(workshop, python);
  workshop.step(`Installing ${packages.join(", ")}`);
  await uv(".", "pip", "install", ...(workshop.has(PINS) ? ["--no-deps", "-r", PINS] : ["--", ...packages]));
  const pins = await uv(".", "pip", "freeze");
  await workshop.write(PINS, pins);

  const start = [workshop.path(VENV, "bin", program ?? "")];
  if (!workshop.has(VENV, "bin", program ?? "")) {
    throw new Refused(
      "install_failed",
      `${packages[0]} has no program named ${program}. Name its package with --from.`,
    );
  }
  const nameOf = (spec: string): string | undefined => /^[\w.-]+/.exec(spec)?.[0].toLowerCase().replace(/[_.]/g, "-");
  const asked = pins.split("\n").filter((pin) => packages.map(nameOf).includes(nameOf(pin)));
  return { tool: "uv", packages: asked, start, binFolders: [workshop.path(VENV, "bin")], lockFiles: [PINS] };
}

export async function installPythonProject(
  workshop: Workshop,
  entryPath: string,
  layout: Layout,
  python: Launch["python"],
): Promise<Built> {
  const uv = await createEnvironment(workshop, python?.interpreter ?? null);
  const manifestPath = python?.requirementsPath ?? layout.manifestPath;
  if (manifestPath) workshop.step(`Installing dependencies from ${manifestPath}`);
  const lockFiles = manifestPath ? await installManifest(workshop, uv, join(CODE, manifestPath)) : [];

  // A file in a package is run as a module of it, or its relative imports would fail.
  const folder = posix.dirname(entryPath);
  const top = upwardFrom(folder).find((each) => !workshop.has(CODE, each, "__init__.py")) ?? ".";
  const module = posix.relative(top, entryPath).replace(/\.py$/, "").replaceAll("/", ".");
  const isModule = top !== folder && /^\w+(?:\.\w+)+$/.test(module);
  const searched = [layout.installPath, ...(isModule ? [top, folder] : [])].map((each) => workshop.path(CODE, each));
  return {
    tool: "uv",
    packages: [],
    start: [workshop.path(VENV, "bin/python"), ...(isModule ? ["-m", module] : [workshop.path(CODE, entryPath)])],
    binFolders: [workshop.path(VENV, "bin")],
    env: { PYTHONPATH: searched.join(":") },
    lockFiles,
  };
}

/** Returns the files that pin what it chose. */
async function installManifest(workshop: Workshop, uv: Uv, path: string): Promise<string[]> {
  const folder = dirname(path);
  const isProject = path.endsWith(".toml");
  if (isProject && /^[ \t]*\[project[\].]/m.test((await workshop.read(path)) ?? "")) {
    await uv(folder, "sync", "--no-dev");
    // A workspace has one lock, at its root.
    return upwardFrom(folder).map((each) => join(each, "uv.lock"));
  }
  // Poetry's older form has no [project], and is read only by building it.
  const wanted = isProject ? ["--editable", "."] : ["-r", basename(path)];
  await uv(folder, "pip", "install", ...wanted, ...(workshop.has(PINS) ? ["-c", workshop.path(PINS)] : []));
  const frozen = (await uv(".", "pip", "freeze")).split("\n");
  await workshop.write(PINS, frozen.filter((line) => /^[\w.-]+==/.test(line)).join("\n"));
  return [PINS];
}

async function createEnvironment(workshop: Workshop, wanted: string | null): Promise<Uv> {
  workshop.step("Creating a virtual environment");
  await workshop.host.toolchain.requireUv();
  const isVersion = /^\d+(?:\.\d+)*$/.test(wanted ?? "");
  const found = await findProgram(isVersion ? `python${wanted}` : (wanted ?? "python3"));
  // Given a bare version that the machine lacks, uv fetches it.
  const interpreter = found ?? (isVersion ? wanted : null);
  if (interpreter === null) {
    throw new Refused(
      "install_failed",
      `The interpreter ${wanted ?? "python3"} is not installed on the runner's machine.`,
    );
  }
  if (found) workshop.systemFolders.push(...foldersOf(found));

  const venv = workshop.path(VENV);
  const env = { UV_PYTHON_INSTALL_DIR: workshop.path("python"), UV_LINK_MODE: "copy", UV_COMPILE_BYTECODE: "1" };
  await workshop.run(".", ["uv", "venv", "--no-project", "--python", interpreter, venv], env);
  const inVenv = { ...env, VIRTUAL_ENV: venv, UV_PROJECT_ENVIRONMENT: venv, UV_PYTHON: join(venv, "bin/python") };
  return (cwd, ...args) => workshop.run(cwd, ["uv", ...args], inVenv);
}
