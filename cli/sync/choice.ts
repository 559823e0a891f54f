import { readFileSync, rmSync } from "node:fs";
import { z } from "zod";
import { writePrivate } from "../client/private-file.ts";

/** That the operator has switched a client on. `url` is what its entries name, which a change of port outdates. */
const Choice = z.object({ keyId: z.string(), all: z.boolean(), url: z.string() });
export type Choice = z.infer<typeof Choice>;

/** A damaged file counts as off, and does not keep Patchbay from starting. */
export function readChoice(path: string): Choice | undefined {
  try {
    return Choice.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return undefined;
  }
}

export function writeChoice(path: string, choice: Choice | undefined): void {
  if (choice) writePrivate(path, `${JSON.stringify(choice)}\n`);
  else rmSync(path, { force: true });
}
