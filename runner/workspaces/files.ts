import { randomUUID } from "node:crypto";
import type { Stats } from "node:fs";
import { lstat, mkdir, readdir, readFile, readlink, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { innerPath } from "../../workers/platform/inner-path.ts";
import { limits, MEBIBYTE } from "../../workers/platform/limits.ts";
import type { InputOf, OutputOf } from "../../workers/runner/workspace-protocol.ts";
import { remove } from "../host/files.ts";
import { badInput, Refused } from "../refusal.ts";

// No command runs while these do, so a path cannot change between its check and its use.

/** A file's bytes, or a folder's names. */
export type Content = Buffer | string[];

export function linkRefusal(path: string, target: string): Refused {
  return badInput(`${path} is a symbolic link to ${JSON.stringify(target)}, and links are not followed.`);
}

export function checkReadable(path: string, size: number): void {
  if (size <= limits.readFileBytes) return;
  throw new Refused("too_large", `${path} is larger than ${limits.readFileBytes / MEBIBYTE} MiB.`);
}

export function decode(path: string, bytes: Buffer, fatal = false): string {
  try {
    if (!bytes.includes(0)) return new TextDecoder("utf-8", { fatal, ignoreBOM: true }).decode(bytes);
  } catch {
    // It is in another encoding.
  }
  throw badInput(`${path} is not UTF-8 text. It has ${bytes.length} bytes.`);
}

export async function contentIn(folder: string, path: string): Promise<Content> {
  const { at, facts } = await locate(folder, path);
  if (facts === undefined) throw badInput(`There is no ${path}.`);
  if (facts.isDirectory()) {
    const entries = await readdir(at, { withFileTypes: true });
    return entries.map((entry) => entry.name + (entry.isDirectory() ? "/" : "")).sort();
  }
  if (!facts.isFile()) throw badInput(`${path} is not a plain file.`);
  checkReadable(path, facts.size);
  return readFile(at);
}

export async function write(folder: string, { path, content }: InputOf<"write">): Promise<OutputOf<"write">> {
  const { at, facts } = await locate(folder, path);
  if (facts !== undefined && !facts.isFile()) throw badInput(`${path} is there already, and is not a plain file.`);
  await mkdir(dirname(at), { recursive: true });
  // Beside the working copy, so that nobody ever sees half of it.
  const partial = join(dirname(folder), randomUUID());
  try {
    await writeFile(partial, content, { mode: facts ? facts.mode & 0o777 : 0o644 });
    await rename(partial, at);
  } finally {
    await remove(partial);
  }
  return { bytes: Buffer.byteLength(content) };
}

export async function edit(folder: string, input: InputOf<"edit">): Promise<OutputOf<"edit">> {
  const { path, oldText, newText, replaceAll } = input;
  const bytes = await contentIn(folder, path);
  if (Array.isArray(bytes)) throw badInput(`${path} is a folder.`);
  const parts = decode(path, bytes, true).split(oldText);
  const replaced = parts.length - 1;
  if (replaced === 0) throw badInput(`old_text is not in ${path}. It must match exactly, white space included.`);
  if (replaced > 1 && !replaceAll) {
    throw badInput(`old_text is in ${path} ${replaced} times. Quote more around it, or set replace_all.`);
  }
  const growth = replaced * (Buffer.byteLength(newText) - Buffer.byteLength(oldText));
  checkReadable(`After the edit, ${path}`, bytes.length + growth);
  await write(folder, { path, content: parts.join(newText) });
  return { replaced };
}

/** Looks at each step of the way, since a link could lead to what no command may see. */
async function locate(folder: string, given: string): Promise<{ at: string; facts?: Stats }> {
  const path = innerPath(given);
  if (path === undefined) throw badInput(`${given} is not inside the workspace.`);
  const names = path.split("/");
  if (names.some((name) => name.toLowerCase() === ".git")) throw badInput("Nothing named .git belongs to a workspace.");
  if (names.some((name) => Buffer.byteLength(name) > 255)) throw badInput("A name can have 255 bytes.");
  let facts: Stats | undefined;
  for (let depth = 1; depth <= names.length; depth++) {
    const step = names.slice(0, depth).join("/");
    facts = await lstat(join(folder, step)).catch((error) =>
      error.code === "ENOENT" ? undefined : Promise.reject(error),
    );
    if (facts === undefined) break;
    if (facts.isSymbolicLink()) throw linkRefusal(step, await readlink(join(folder, step)));
    if (depth < names.length && !facts.isDirectory()) throw badInput(`${step} is not a folder.`);
  }
  return { at: join(folder, path), facts };
}
