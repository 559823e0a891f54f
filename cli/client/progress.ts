import createSpinner from "yocto-spinner";
import { oneLine, printable } from "./output.ts";

/** Shows a spinner on standard error while `work` runs, if that is a terminal. `work` must not print meanwhile. */
export async function withProgress<Result>(
  text: string,
  work: (update: (text: string) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return work(() => {});
  const spinner = createSpinner({ text: printable(oneLine(text)), stream: process.stderr }).start();
  try {
    return await work((next) => {
      spinner.text = printable(oneLine(next));
    });
  } finally {
    spinner.stop();
  }
}
