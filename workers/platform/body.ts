import { ApiError } from "./errors.ts";
import { holdsMoreValues } from "./json.ts";
import { limits, MEBIBYTE } from "./limits.ts";

/** A body's text, or undefined if it is longer than `maxBytes`. Reading stops as soon as it passes `drainBytes`. */
export async function readText(
  message: Request | Response,
  maxBytes: number,
  drainBytes = maxBytes,
): Promise<string | undefined> {
  if (declaredBytes(message) <= maxBytes) return message.text();
  const bytes = await readBytes(message, maxBytes, drainBytes);
  return bytes && new TextDecoder().decode(bytes);
}

export async function readBytes(
  message: Request | Response,
  maxBytes: number,
  drainBytes: number,
): Promise<Buffer | undefined> {
  if (declaredBytes(message) > drainBytes) return undefined;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of message.body ?? []) {
    size += chunk.byteLength;
    if (size > drainBytes) break;
    if (size <= maxBytes) chunks.push(chunk);
  }
  return size > maxBytes ? undefined : Buffer.concat(chunks);
}

/** NaN if unknown. A compressed body's declared length says nothing about its size once decoded. */
export function declaredBytes({ headers }: Request | Response): number {
  return headers.has("content-encoding") ? Number.NaN : Number(headers.get("content-length") ?? Number.NaN);
}

/** A client that is cut off while it still writes sees a broken pipe, not the refusal, so a little excess is read. */
const DRAIN_FACTOR = 4;

export async function readRequestText(request: Request, maxValues: number = limits.requestValues): Promise<string> {
  const { requestBytes } = limits;
  const text = (await readText(request, requestBytes, DRAIN_FACTOR * requestBytes)) ?? refuseAsLargerThan(requestBytes);
  if (!holdsMoreValues(text, maxValues)) return text;
  throw new ApiError(413, "too_large", `The request holds more than the limit of ${maxValues} JSON values.`);
}

export async function readRequestBytes(request: Request, maxBytes: number): Promise<Buffer> {
  return (await readBytes(request, maxBytes, DRAIN_FACTOR * maxBytes)) ?? refuseAsLargerThan(maxBytes);
}

function refuseAsLargerThan(maxBytes: number): never {
  throw new ApiError(413, "too_large", `The request is larger than the limit of ${inMebibytes(maxBytes)}.`);
}

export function inMebibytes(bytes: number): string {
  return `${bytes / MEBIBYTE} MiB`;
}

/** The `Content-Type` without its parameters. */
export function mediaType({ headers }: Request | Response): string {
  return headers.get("content-type")?.split(";", 1)[0]?.trim().toLowerCase() ?? "";
}
