import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { limits } from "../../workers/platform/limits.ts";
import { mask } from "../../workers/platform/quoting.ts";
import type { LogLine } from "../../workers/runner/protocol.ts";
import { readLines } from "./lines.ts";

const LINES_KEPT = 200;
const LINE_LENGTH = 2000;
/** Enough that a secret which begins in the part that is shown is still whole when it is masked. */
const RAW_LENGTH = LINE_LENGTH + limits.credentialLength;
const LAST_WORDS_LENGTH = 700;
/** Frames of a stack, and trailers, which would crowd out the error itself. */
const NOISE =
  /^\s+(?:at |File ")|^Node\.js v\d|^\s*[\^~}]+\s*$|^npm (?:http|\w+ A complete log)|^Using (?:C?Python) |^(?:Creating virtual environment at|Activate with):/;

type Entry = { at: number; source: LogLine["source"]; raw: string; secrets: string[] };

/** Recent output, in memory only. It is masked when it is read, so a flood costs little. */
export class Log {
  readonly #entries: Entry[] = [];

  add(source: LogLine["source"], raw: string, secrets: string[] = []): void {
    if (raw.trim() === "") return;
    // A copy, since a slice would keep all of a long line alive.
    const kept = raw.length > RAW_LENGTH ? structuredClone(raw.slice(0, RAW_LENGTH)) : raw;
    if (this.#entries.push({ at: Date.now(), source, raw: kept, secrets }) > LINES_KEPT) this.#entries.shift();
  }

  follow(stream: Readable, source: LogLine["source"], secrets: string[] = []): void {
    const onLine = (line: string): void => this.add(source, line, secrets);
    readLines(stream, { maxBytes: RAW_LENGTH, edgeBytes: RAW_LENGTH, onLine, onOverlong: onLine });
  }

  lines(): LogLine[] {
    return this.#entries.map((entry) => ({
      at: new Date(entry.at).toISOString(),
      source: entry.source,
      text: show(entry),
    }));
  }

  /** What a program printed since the runner's own last line, as a sentence for an error. */
  lastWords(): string {
    const since = this.#entries.findLastIndex(({ source }) => source === "runner") + 1;
    const lines = this.#entries.slice(Math.max(since, this.#entries.length - 40)).map(show);
    const words = lines
      .filter((line) => !NOISE.test(line))
      .join(" ")
      .replace(/\s+/g, " ")
      .trim();
    if (words === "") return "It printed nothing.";
    return `It printed: "${words.length > LAST_WORDS_LENGTH ? `…${words.slice(-LAST_WORDS_LENGTH)}` : words}"`;
  }
}

function show({ raw, secrets }: Entry): string {
  const masked = mask(secrets, stripVTControlCharacters(mask(secrets, raw)));
  // Masking shortens a line, which could pull into view a secret that was halved where the line was cut.
  const doubtful = Buffer.byteLength(raw) < RAW_LENGTH ? 0 : Math.max(0, ...secrets.map(({ length }) => length));
  const length = Math.max(0, Math.min(LINE_LENGTH, masked.length - doubtful));
  const text = masked
    .slice(0, length)
    .replace(/[^\P{Cc}\t]/gu, " ")
    .trimEnd();
  return masked.length > length ? `${text}…` : text;
}
