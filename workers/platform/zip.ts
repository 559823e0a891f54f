import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";
import { innerPath } from "./inner-path.ts";
import { limits, MEBIBYTE } from "./limits.ts";

export type ZippedFile = { path: string; size: number; isExecutable: boolean; open(): Promise<NodeJS.ReadableStream> };

/** What is wrong with an archive, as the end of a sentence about it. */
export class ZipError extends Error {}

const FILE_TYPE = 0o170000;
const SYMBOLIC_LINK = 0o120000;

/** The files of an archive that keeps to the limits. A file's stream fails if it is larger than its header says. */
export async function readZip(bytes: Buffer): Promise<ZippedFile[]> {
  try {
    const zip = await fromBufferPromise(bytes);
    if (zip.entryCount > limits.bundleFiles)
      throw new ZipError(`has more than the limit of ${limits.bundleFiles} files`);
    const files: ZippedFile[] = [];
    let unpacked = 0;
    for await (const entry of zip.eachEntry()) {
      unpacked += entry.uncompressedSize;
      if (unpacked > limits.bundleUnpackedBytes) {
        throw new ZipError(`unpacks to more than the limit of ${limits.bundleUnpackedBytes / MEBIBYTE} MiB`);
      }
      if (!entry.fileName.endsWith("/") && !entry.fileName.startsWith("__MACOSX/")) files.push(describe(zip, entry));
    }
    return files;
  } catch (error) {
    if (error instanceof ZipError) throw error;
    const { message } = error as Error;
    const outside = /^(?:invalid relative path|absolute path): (.{0,200})/.exec(message)?.[1];
    throw outside
      ? leadsOutside(outside)
      : new ZipError(`is not a zip archive that can be read: ${message.replace(/\.$/, "")}`);
  }
}

function describe(zip: ZipFile, entry: Entry): ZippedFile {
  const name = entry.fileName.slice(0, 200);
  const path = innerPath(entry.fileName);
  const mode = entry.externalFileAttributes >>> 16;
  if (path === undefined) throw leadsOutside(name);
  if ((mode & FILE_TYPE) === SYMBOLIC_LINK) {
    throw new ZipError(`holds the symbolic link ${JSON.stringify(name)}. Pack it without links or node_modules`);
  }
  if (!entry.canDecodeFileData()) throw new ZipError("is encrypted, or packed with a method other than Deflate");
  return {
    path,
    size: entry.uncompressedSize,
    isExecutable: (mode & 0o100) !== 0,
    open: () => zip.openReadStreamPromise(entry),
  };
}

function leadsOutside(name: string): ZipError {
  return new ZipError(`holds ${JSON.stringify(name)}, which would land outside its folder`);
}
