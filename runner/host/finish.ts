import type { Child, Exit } from "./child.ts";

export type Finished = { exit: Exit; output: Buffer; errors: string };

const MOST_OUTPUT_BYTES = 256 * 1024 * 1024;
const ERRORS_KEPT = 8192;

/** Waits for a program that ends by itself, and kills it if `signal` comes first. */
export async function finish(child: Child, signal: AbortSignal, input = ""): Promise<Finished> {
  const kill = (): void => child.kill();
  if (signal.aborted) kill();
  signal.addEventListener("abort", kill);
  const chunks: Buffer[] = [];
  let size = 0;
  let errors = "";
  child.stdout.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size > MOST_OUTPUT_BYTES) kill();
    else chunks.push(chunk);
  });
  child.stderr.on("data", (chunk: Buffer) => {
    errors = (errors + chunk).slice(-ERRORS_KEPT);
  });
  child.stdin.end(input);
  const exit = await child.ended;
  signal.removeEventListener("abort", kill);
  return { exit, output: Buffer.concat(chunks), errors };
}
