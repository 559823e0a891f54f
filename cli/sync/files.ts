import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { limits, MEBIBYTE } from "../../workers/platform/limits.ts";
import { codeOf } from "../launcher/errors.ts";
import { Unusable } from "./format.ts";

const BOM = "\uFEFF";
const ATTEMPTS = 5;

/** Where the symbolic links lead, even if nothing is there yet. */
function behindLinks(path: string): string {
  try {
    return fs.realpathSync(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    if (!fs.lstatSync(path, { throwIfNoEntry: false })) return path;
    return behindLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
  }
}

function readText(path: string): string {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (stats === undefined) return "";
  if (!stats.isFile()) throw new Unusable("is not a file.");
  if (stats.size > limits.clientConfigBytes) {
    throw new Unusable(`is over the limit of ${limits.clientConfigBytes / MEBIBYTE} MiB.`);
  }
  const bytes = fs.readFileSync(path);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Unusable("is not UTF-8 text. Save it as UTF-8.");
  return bytes.toString();
}

/** Replaces a file whole, with its owner and mode, unless `isUnchanged` says no at the last moment. */
function replaceFile(path: string, text: string, isUnchanged: () => boolean): boolean {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  if (old && !(old.mode & fs.constants.S_IWUSR)) throw new Unusable("is read-only.");
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(draft, text, { mode: 0o600, flag: "wx", flush: true });
    if (old) {
      fs.chownSync(draft, old.uid, old.gid);
      fs.chmodSync(draft, old.mode);
    }
    if (!isUnchanged()) return false;
    fs.renameSync(draft, path);
    return true;
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Edits a file that its client may be writing too: if it changes meanwhile, the edit is made again on the new text. */
export function editFile<Edit extends { text: string }>(
  link: string,
  edit: (text: string) => Edit,
  dryRun = false,
): Edit & { before: string } {
  const path = behindLinks(link);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const stored = readText(path);
    const mark = stored.startsWith(BOM) ? BOM : "";
    const before = stored.slice(mark.length);
    const edited = { ...edit(before), before };
    if (dryRun || edited.text === before) return edited;
    if (replaceFile(path, mark + edited.text, () => readText(path) === stored)) return edited;
  }
  throw new Unusable("keeps being changed by another program. Try again.");
}
