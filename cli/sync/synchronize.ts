import type { SyncOutcome } from "../../workers/connect/sync/schemas.ts";
import { codeOf, LaunchError } from "../launcher/errors.ts";
import type { SyncClient } from "./clients.ts";
import { reconcile, type Wanted } from "./entries.ts";
import { editFile } from "./files.ts";
import { Unusable } from "./format.ts";

export type Synchronized = { before: string; text: string; outcome: SyncOutcome };

/** Only a stdio server needs a command to reach it, so the others are left out unless `all` are asked for. */
export function chosenServers(usable: { name: string; type: string }[], all: boolean): string[] {
  return usable.filter(({ type }) => all || type === "stdio").map(({ name }) => name);
}

export function synchronize({ file, format }: SyncClient, wanted: Wanted, dryRun = false): Synchronized {
  try {
    return editFile(file, (text) => reconcile(format, text, wanted), dryRun);
  } catch (error) {
    if (error instanceof Unusable) throw new LaunchError(`${file} ${error.message} It was left as it is.`);
    if (error instanceof RangeError) throw new LaunchError(`${file} is nested too deeply. It was left as it is.`);
    if (codeOf(error) === undefined) throw error;
    throw new LaunchError(`${file} cannot be read or written (${codeOf(error)}). It was left as it is.`);
  }
}
