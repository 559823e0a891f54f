import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../launcher/errors.ts";
import { CommandError } from "./errors.ts";

/** Replaces the file in one step, with one that only this user can read from its first byte on. */
export function writePrivate(file: string, text: string): void {
  const draft = `${file}.${crypto.randomUUID()}`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    using _cleanUp = { [Symbol.dispose]: () => rmSync(draft, { force: true }) };
    writeFileSync(draft, text, { mode: 0o600, flag: "wx" });
    renameSync(draft, file);
  } catch (error) {
    throw new CommandError(`${file} cannot be written (${codeOf(error)}).`, {
      hint: "Set PATCHBAY_CONFIG_DIR to a folder that you can write to.",
    });
  }
}
