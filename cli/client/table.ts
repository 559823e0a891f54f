import Table from "cli-table3";
import { note, oneLine, print, printable, printJson, type Style, styled } from "./output.ts";

type Cell = string | number | null | undefined | { text: string; style?: Style };
export type Columns<Item> = Record<string, (item: Item) => Cell>;

const GAP = 2;
const NARROWEST_LAST = 20;
const EDGES = ["top", "bottom"].flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`]);
const NO_LINES = Object.fromEntries(
  [...EDGES, "left", "left-mid", "mid", "mid-mid", "right", "right-mid", "middle"].map((name) => [name, ""]),
);

function textOf(cell: Cell): string {
  return printable(oneLine(typeof cell === "object" && cell !== null ? cell.text : String(cell ?? "")));
}

/** On a terminal, aligned under a heading, the last column cut to fit. In a pipe, whole values between tabs. */
function printTable<Item>(items: Item[], columns: Columns<Item>): void {
  const rows = items.map((item) => Object.values(columns).map((read) => read(item)));
  if (!process.stdout.isTTY) {
    for (const row of rows) print(row.map(textOf).join("\t"));
    return;
  }
  rows.unshift(Object.keys(columns).map((heading) => ({ text: heading.toUpperCase(), style: "dim" })));
  const leading = Object.keys(columns).slice(0, -1);
  const used = leading.reduce((sum, _, at) => sum + GAP + Math.max(...rows.map((row) => textOf(row[at]).length)), 0);
  const table = new Table({
    chars: NO_LINES,
    style: { border: [], "padding-left": 0, "padding-right": GAP },
    colWidths: [...leading.map(() => null), Math.max(NARROWEST_LAST, (process.stdout.columns || 80) - used)],
  });
  const paint = (cell: Cell): string =>
    styled(process.stdout, textOf(cell), typeof cell === "object" ? cell?.style : undefined);
  table.push(...rows.map((row) => row.map(paint)));
  process.stdout.write(`${table.toString().replace(/(?<! ) +$/gm, "")}\n`);
}

/** A list command's whole output. `empty` says why there is nothing, and what to do next. */
export function printList<Item>(
  items: Item[],
  columns: Columns<Item>,
  options: { json?: boolean; empty: string },
): void {
  if (options.json) printJson(items);
  else if (items.length === 0) note(options.empty);
  else printTable(items, columns);
}
