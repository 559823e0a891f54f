import { getSystemErrorMessage } from "node:util";
import { LaunchError } from "../launcher/errors.ts";
import { note } from "./output.ts";

export const EXIT = {
  failed: 1,
  usage: 2,
  notFound: 3,
  refused: 4,
  unreachable: 5,
  waiting: 8,
  interrupted: 130,
} as const;

type Details = { exitCode?: number; hint?: string };

/** A failure that the user can put right: what went wrong, and in `hint` what to do. It is printed without a stack. */
export class CommandError extends Error {
  readonly exitCode: number;
  readonly hint: string | undefined;

  constructor(message: string, { exitCode = EXIT.failed, hint }: Details = {}) {
    super(message);
    this.exitCode = exitCode;
    this.hint = hint;
  }
}

export function usageError(message: string, hint?: string): CommandError {
  return new CommandError(message, { exitCode: EXIT.usage, hint });
}

export function notFoundError(message: string, hint?: string): CommandError {
  return new CommandError(message, { exitCode: EXIT.notFound, hint });
}

export function exitsWith(error: unknown, exitCode: number): error is CommandError {
  return error instanceof CommandError && error.exitCode === exitCode;
}

/** What the system refused to do with a file is for the user to mend, so it needs no stack. */
function fileFailure(error: unknown): CommandError | undefined {
  const { code, errno, path, dest } = (error ?? {}) as NodeJS.ErrnoException & { dest?: string };
  if (errno === undefined || path === undefined) return undefined;
  const isDenied = code === "EACCES" || code === "EPERM";
  const hint = isDenied ? "Run the command as the user who owns it, or change its permissions." : undefined;
  return new CommandError(`Cannot use ${path}${dest ? ` or ${dest}` : ""}: ${getSystemErrorMessage(errno)}.`, { hint });
}

/** Prints the failure, and returns the exit code for it. */
export function reportFailure(failure: unknown): number {
  const error = fileFailure(failure) ?? failure;
  const isExpected = error instanceof CommandError || error instanceof LaunchError;
  note(`patchbay: ${isExpected ? error.message : (error instanceof Error && error.stack) || error}`, "red");
  if (!(error instanceof CommandError)) return EXIT.failed;
  if (error.hint) note(error.hint);
  return error.exitCode;
}
