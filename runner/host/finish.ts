import { Readable } from "node:stream";
import type { Child, Exit } from "./child.ts";

export type Finished = { exit: Exit; output: Buffer; errors: string; isCut: boolean };
export type Input = string | Buffer | Readable;

const MOST_OUTPUT_BYTES = 256 * 1024 * 1024;
const ERRORS_KEPT = 8192;

/** Waits for a program that ends by itself, and kills it if `signal` or the end of `mostBytes` comes first. */
export async function finish(
  child: Child,
  signal: AbortSignal,
  input: Input = "",
  mostBytes = MOST_OUTPUT_BYTES,
): Promise<Finished> {
  const kill = (): void => child.kill();
  if (signal.aborted) kill();
  signal.addEventListener("abort", kill);
  const chunks: Buffer[] = [];
  let size = 0;
  let errors = "";
  child.stdout.on("data", (chunk: Buffer) => {
    if (size < mostBytes) chunks.push(chunk.subarray(0, mostBytes - size));
    size += chunk.length;
    if (size > mostBytes) kill();
  });
  child.stderr.on("data", (chunk: Buffer) => {
    errors = (errors + chunk).slice(-ERRORS_KEPT);
  });
  if (input instanceof Readable) input.pipe(child.stdin);
  else child.stdin.end(input);
  const exit = await child.ended;
  signal.removeEventListener("abort", kill);
  return { exit, output: Buffer.concat(chunks), errors, isCut: size > mostBytes };
}
