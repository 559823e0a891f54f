/** D1 takes no value over 2 MB. */
const CHUNK_BYTES = 750_000;

/** Rows as JSON arrays, each for one statement that reads it with `json_each`. */
export function chunksOf(rows: object[]): string[] {
  const chunks: string[][] = [];
  let room = 0;
  for (const item of rows.map((row) => JSON.stringify(row))) {
    const bytes = Buffer.byteLength(item);
    if (bytes > room) {
      chunks.push([]);
      room = CHUNK_BYTES;
    }
    chunks.at(-1)?.push(item);
    room -= bytes;
  }
  return chunks.map((chunk) => `[${chunk.join(",")}]`);
}
