import { dirname } from "node:path";
import type { Command } from "./child.ts";
import { isWithin } from "./files.ts";

export type Folder = { path: string; writable: boolean };

/** A command, and all that it may reach besides the system's programs. */
export type Job = Command & { folders: Folder[]; network: boolean };

/** Of /etc only what programs need in order to run, since the rest holds keys and passwords. */
const SYSTEM_PATHS = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/nix/store"],
  ...["ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust", "ca-certificates"].map(inEtc),
  ...["resolv.conf", "hosts", "nsswitch.conf", "services", "protocols", "passwd", "group", "mime.types"].map(inEtc),
  ...["localtime", "timezone", "os-release", "alternatives", "ld.so.cache", "fonts"].map(inEtc),
];
const NOBODY = "65534";

function inEtc(name: string): string {
  return `/etc/${name}`;
}

export function isVisible(folders: Folder[], path: string): boolean {
  return [...SYSTEM_PATHS, ...folders.map((folder) => folder.path)].some((folder) => isWithin(folder, path));
}

/** Bubblewrap's options for a job. `hidden` folders stay empty even inside one that it may see. */
export function sandboxArgs({ cwd, env, folders, network }: Job, hidden: string[]): string[] {
  const isGranted = (path: string): boolean => folders.some((folder) => isWithin(folder.path, path));
  const mounts: [at: string, args: string[]][] = [
    ["/tmp", ["--tmpfs", "/tmp"]],
    ...SYSTEM_PATHS.filter((path) => !isGranted(path)).map((path): [string, string[]] => [
      path,
      ["--ro-bind-try", path, path],
    ]),
    ...folders.map(({ path, writable }): [string, string[]] => [
      path,
      [writable ? "--bind" : "--ro-bind-try", path, path],
    ]),
    ...pinned(folders, hidden).map((path): [string, string[]] => [path, ["--bind", path, path]]),
    ...hidden.map((path): [string, string[]] => [path, ["--tmpfs", path]]),
    ["/proc", ["--proc", "/proc"]],
    ["/dev", ["--dev", "/dev"]],
  ];
  return [
    ...["--unshare-all", "--unshare-user", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--clearenv"],
    ...(network ? ["--share-net"] : []),
    // Programs that take themselves for root try things that they may not do here.
    ...(process.getuid?.() === 0 ? ["--uid", NOBODY, "--gid", NOBODY] : []),
    // A later mount covers an earlier one, so each comes after the folders above it.
    ...mounts.sort(([a], [b]) => a.length - b.length).flatMap(([, args]) => args),
    ...Object.entries(env).flatMap((variable) => ["--setenv", ...variable]),
    ...["--chdir", cwd],
  ];
}

/** The writable folders above a hidden one. As mounts they cannot be renamed, which would bring it into view. */
function pinned(folders: Folder[], hidden: string[]): string[] {
  const above = (path: string): string[] => (path === "/" ? [] : [dirname(path), ...above(dirname(path))]);
  const innermostFirst = folders.toSorted((a, b) => b.path.length - a.path.length);
  return hidden.flatMap(above).filter((path) => {
    const grant = innermostFirst.find((folder) => isWithin(folder.path, path));
    return grant?.writable && grant.path !== path && !hidden.some((folder) => isWithin(folder, path));
  });
}
