import { CommandError, EXIT } from "./errors.ts";

const API_KEY = /(?<![\w-])pb_[\w-]{43}(?![\w-])/;

/** Arguments show in the shell's history and in every user's process list. The refusal never repeats one. */
export function refuseSecrets(words: string[]): void {
  if (!words.some((word) => API_KEY.test(word))) return;
  throw new CommandError("An argument holds an API key, which others on this machine can read there.", {
    exitCode: EXIT.usage,
    hint: "Revoke that key. Give a new one to `patchbay login --with-key` on standard input, or set PATCHBAY_API_KEY.",
  });
}
