import { limits, MEBIBYTE } from "../../../workers/platform/limits.ts";
import { asObject } from "../../lib/json.ts";
import { readTextFile } from "../../lib/text-file.ts";
import type { Bundle } from "./queries.ts";

export type BundleFile = { id: string; name: string; bundle: Bundle };

export async function readBundle(file: File): Promise<BundleFile> {
  const { name, size } = file;
  if (size > limits.requestBytes) {
    throw new Error(`${name} is larger than ${limits.requestBytes / MEBIBYTE} MiB. Export fewer agents at a time.`);
  }
  const text = await readTextFile(file);
  try {
    // The API judges its content.
    return { id: String(performance.now()), name, bundle: asObject(JSON.parse(text)) as Bundle };
  } catch (error) {
    throw new Error(`${name} is not a bundle, because it is not JSON. ${(error as SyntaxError).message}`);
  }
}
