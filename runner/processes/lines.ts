import type { Readable } from "node:stream";

const NEWLINE = 0x0a;

type Reader = {
  maxBytes: number;
  /** How much of each end of a longer line is kept. */
  edgeBytes: number;
  onLine(line: string): void;
  onOverlong(head: string, tail: string): void;
};

/** Node's own `readline` would hold a line of any length, and also ends one at a carriage return. */
export function readLines(stream: Readable, { maxBytes, edgeBytes, onLine, onOverlong }: Reader): void {
  let pieces: Buffer[] = [];
  let size = 0;
  let head: Buffer | undefined;

  function take(piece: Buffer): void {
    pieces.push(piece);
    size += piece.length;
    if (size <= maxBytes) return;
    const whole = Buffer.concat(pieces);
    head ??= Buffer.from(whole.subarray(0, edgeBytes));
    pieces = [Buffer.from(whole.subarray(-edgeBytes))];
  }

  function endLine(): void {
    const text = Buffer.concat(pieces).toString();
    const overlong = head;
    [pieces, size, head] = [[], 0, undefined];
    if (overlong) onOverlong(overlong.toString(), text);
    else onLine(text);
  }

  stream.on("data", (chunk: Buffer) => {
    let from = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, from)) {
      take(chunk.subarray(from, end));
      endLine();
      from = end + 1;
    }
    if (from < chunk.length) take(chunk.subarray(from));
  });
  stream.on("end", () => size > 0 && endLine());
}
