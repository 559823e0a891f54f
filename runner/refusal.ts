import type { Refusal, RefusalCode } from "../workers/runner/protocol.ts";

/** A failure that the Worker passes on to people, so its message names the cause and holds no secret. */
export class Refused extends Error {
  readonly code: RefusalCode;

  constructor(code: RefusalCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function badInput(message: string): Refused {
  return new Refused("bad_input", message);
}

/** Anything unexpected is most often the disk, whose errors say what is wrong. */
export function refusalOf(error: unknown): Refusal {
  if (error instanceof Refused) return { code: error.code, message: error.message };
  console.error("Fault in the runner:", error instanceof Error ? error.stack : error);
  const cause = (error as NodeJS.ErrnoException | undefined)?.code ?? "an internal fault";
  return { code: "runner_unavailable", message: `The runner failed with ${cause}. Its output says more.` };
}
