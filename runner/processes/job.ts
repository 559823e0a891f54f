import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { basename, isAbsolute, resolve } from "node:path";
import which from "which";
import type { Launch } from "../../workers/runner/protocol.ts";
import { fillIn, placeholdersIn } from "../../workers/servers/placeholders.ts";
import { baseEnvironment } from "../host/environment.ts";
import { isWithin, realOrNothing, writeInside } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import { type Folder, isVisible, type Job } from "../host/sandbox.ts";
import { findProgram, foldersOf } from "../host/toolchain.ts";
import type { Install } from "../installs/installs.ts";
import { withoutCmd } from "../installs/package-command.ts";
import { Refused } from "../refusal.ts";

/** Turns a launch and its install into the command to run and the folders that it may see. */
export async function jobFor(host: Host, serverId: string, launch: Launch, install: Install | null): Promise<Job> {
  const home = host.path("servers", serverId, "homes", launch.instance);
  await mkdir(home, { recursive: true, mode: 0o700 });
  for (const [name, text] of Object.entries(launch.files)) await writeInside(home, name, text);

  const { command, args } = commandOf(launch, install);
  if (["uv", "uvx"].includes(command)) await host.toolchain.requireUv();
  const tools = await host.toolchain.tools();
  // Some servers keep their data beside their code. A member's own process must not leave any there for the next.
  const folders: Folder[] = [
    ...tools.folders,
    ...(install ? [...install.systemFolders, { path: install.folder, writable: !launch.isPersonal }] : []),
    ...(await grantedFolders(host, launch)),
    { path: home, writable: true },
  ];
  const cwd = launch.cwd ?? install?.cwd ?? home;
  if (!existsSync(cwd) || (host.isConfining && !isVisible(folders, cwd))) {
    throw new Refused("cannot_start", `Its working directory ${cwd} does not exist, or is not in a granted folder.`);
  }

  const ownPath = host.isConfining ? [] : (process.env.PATH?.split(":") ?? []);
  const path = [...(install?.binFolders ?? []), ...tools.path, ...ownPath];
  const program = await locate(host, command.includes("/") ? resolve(cwd, command) : command, path, folders);
  return {
    command: program.path,
    args: withCredentials(args, launch),
    cwd,
    env: { ...baseEnvironment(home, path), ...install?.env, ...launch.env },
    folders: [...program.folders, ...folders],
    network: launch.network,
  };
}

/** A remedy for the commonest failure under confinement: an argument that names what the process cannot see. */
export function adviceFor(host: Host, { args }: Launch, { folders }: Job): string {
  const isUnseen = (arg: string): boolean => isAbsolute(arg) && !isVisible(folders, arg) && existsSync(arg);
  const unseen = host.isConfining ? args.find(isUnseen) : undefined;
  return unseen === undefined ? "" : ` It is confined, and cannot see ${unseen}: grant that folder in its settings.`;
}

function commandOf(launch: Launch, install: Install | null): { command: string; args: string[] } {
  const written = withoutCmd({ command: launch.command ?? "", args: launch.args });
  if (install === null) return written;
  if (install.start === null) return written.args.length > 0 ? written : { ...written, args: [install.entry ?? ""] };
  const [command = "", ...leading] = install.start;
  return { command, args: [...leading, ...written.args.slice(install.argsTaken)] };
}

/** A value goes where an argument names its key, or else after the arguments. */
function withCredentials(args: string[], { argValues }: Launch): string[] {
  const placed = new Set(args.flatMap(placeholdersIn).map(({ key }) => key));
  const values = new Map(argValues);
  return [
    ...args.map((arg) => fillIn(arg, values)),
    ...argValues.flatMap(([key, value]) => (placed.has(key) ? [] : value)),
  ];
}

async function grantedFolders(host: Host, { mounts }: Launch): Promise<Folder[]> {
  const folders: Folder[] = [];
  for (const { path, readOnly } of mounts) {
    const real = await realOrNothing(path);
    if (real === undefined)
      throw new Refused("cannot_start", `The folder ${path} does not exist on the runner's machine.`);
    if (host.isHidden(real) || isWithin("/proc", real)) {
      throw new Refused("cannot_start", `The folder ${path} holds Patchbay's own data, and cannot be granted.`);
    }
    // Under another name, the hidden folders in it would be in view.
    if (real !== resolve(path))
      throw new Refused("cannot_start", `The folder ${path} is a link. Grant ${real} itself.`);
    folders.push({ path: real, writable: !readOnly });
  }
  return folders;
}

/** A program of this machine's is shown to the process, wherever it is installed. */
async function locate(
  host: Host,
  command: string,
  path: string[],
  folders: Folder[],
): Promise<{ path: string; folders: Folder[] }> {
  const found = await which(command, { nothrow: true, path: path.join(":") });
  // A link that the process could have made itself opens nothing up.
  const isOwn = found !== null && folders.some((folder) => folder.writable && isWithin(folder.path, found));
  if (found !== null && (isOwn || !host.isConfining)) return { path: found, folders: [] };

  const real = await (found === null ? findProgram(command) : realOrNothing(found));
  if (real === undefined) {
    const where = basename(command) === command ? "is not installed" : "is not an executable file";
    const hint = /^(?:cd$|~)|[ =$]/.test(command)
      ? " No shell reads it, so give one program, by its name or full path."
      : "";
    throw new Refused(
      "cannot_start",
      `The command ${JSON.stringify(command)} ${where} on the runner's machine.${hint}`,
    );
  }
  const isShown = isVisible(folders, real) || host.isHidden(real);
  return { path: found !== null && isVisible(folders, found) ? found : real, folders: isShown ? [] : foldersOf(real) };
}
