import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { limits } from "../../workers/platform/limits.ts";
import type { AgentFile, AgentFiles, AgentFilesRequest } from "../../workers/runner/protocol.ts";
import type { Mirrors } from "./mirrors.ts";
import { listFiles, readObjects, SCAN_MS, type TreeFile } from "./tree.ts";

const FOLDER = ".claude/agents/";

/** Reads the commit through git, so nothing of the repository is checked out or followed. */
export function readAgentFiles(mirrors: Mirrors, { repository, path: only }: AgentFilesRequest): Promise<AgentFiles> {
  return mirrors.atHead(repository, AbortSignal.timeout(SCAN_MS), async (git, commit) => {
    const isWanted = ({ path }: TreeFile): boolean => (only === undefined ? /\.md$/i.test(path) : path === only);
    const found = (await listFiles(git, commit, FOLDER)).filter(isWanted);
    const taken = withinLimits(found);
    const contents = await readObjects(git, taken.filter(isSmallEnough));
    const files = taken.map(({ path }) => describe(path, contents.get(path)));
    return { commit, files, isComplete: taken.length === found.length };
  });
}

function isSmallEnough({ size }: TreeFile): boolean {
  return size <= limits.agentFileBytes;
}

function withinLimits(files: TreeFile[]): TreeFile[] {
  let bytes = 0;
  return files.slice(0, limits.agentFiles).filter((file) => {
    if (isSmallEnough(file)) bytes += file.size;
    return bytes <= limits.agentFilesBytes;
  });
}

function describe(path: string, bytes: Buffer | undefined): AgentFile {
  if (bytes === undefined) return { path, problem: "too_large" };
  if (!isUtf8(bytes)) return { path, problem: "not_utf8" };
  return { path, sha: createHash("sha256").update(bytes).digest("hex"), text: new TextDecoder().decode(bytes) };
}
