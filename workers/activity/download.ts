import { stringify } from "csv-stringify/sync";
import { logFault } from "../platform/errors.ts";
import type { Page } from "../platform/paging.ts";

export const DOWNLOAD_FORMATS = ["jsonl", "csv"] as const;
const CONTENT_TYPES = { jsonl: "application/x-ndjson; charset=utf-8", csv: "text/csv; charset=utf-8" };

/** The 200 response of a route that returns `download()`. */
export const downloadResponse = {
  description: "A file to download, newest first",
  content: {
    "application/x-ndjson": { schema: { type: "string" } },
    "text/csv": { schema: { type: "string" } },
  },
} as const;

type Download<Row> = {
  format: (typeof DOWNLOAD_FORMATS)[number];
  /** Becomes `patchbay-<name>-<date>.<format>`. */
  name: string;
  /** Of the CSV. A line of JSON Lines has the whole row. */
  columns: readonly (keyof Row & string)[];
  readPage(cursor: string | undefined): Promise<Page<Row>>;
};

/** Reads a page only when the client has taken the last. The first is read at once, so that a refusal has its status. */
export async function download<Row extends object>(source: Download<Row>): Promise<Response> {
  const { format, name, columns, readPage } = source;
  let nextCursor: string | undefined;
  const readChunk = async (): Promise<Uint8Array> => {
    const header = nextCursor === undefined;
    const read = await readPage(nextCursor);
    nextCursor = read.nextCursor;
    return Buffer.from(format === "csv" ? asCsv(read.page, columns, header) : asJsonLines(read.page));
  };
  const first = await readChunk();

  const body = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      if (nextCursor === undefined) return controller.close();
      try {
        let chunk = await readChunk();
        while (chunk.length === 0 && nextCursor !== undefined) chunk = await readChunk();
        if (chunk.length > 0) controller.enqueue(chunk);
        else controller.close();
      } catch (error) {
        logFault("writing a download", error);
        // Breaks the response off, so that part of a file cannot pass for the whole.
        controller.error(error);
      }
    },
    start: (controller) => (first.length > 0 ? controller.enqueue(first) : undefined),
  });
  const fileName = `patchbay-${name}-${new Date().toISOString().slice(0, 10)}.${format}`;
  return new Response(body, {
    headers: { "content-type": CONTENT_TYPES[format], "content-disposition": `attachment; filename="${fileName}"` },
  });
}

function asJsonLines(rows: object[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

/**
 * `escape_formulas` looks at a cell's first character alone. But spreadsheets skip blanks, and one that is set to
 * split at semicolons or tabs starts a cell there, or after a line break, whatever the quotes say.
 */
const FORMULA_START = /(^|[;\t\r\n])((?:(?![\t\r\n])[\s\p{Cc}\p{Cf}"])*[=+\-@＝＋－＠])/gu;

function defuse(text: string): string {
  return text.replace(FORMULA_START, "$1'$2").replace(/^\n/, "'\n");
}

function asCsv(rows: object[], columns: readonly string[], header: boolean): string {
  return stringify(rows, {
    columns,
    header,
    record_delimiter: "windows",
    quoted_string: true,
    quoted_match: /[\r\n]/,
    escape_formulas: true,
    cast: { string: defuse, boolean: String, object: (value) => defuse(JSON.stringify(value)) },
  });
}
