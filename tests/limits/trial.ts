import { expect } from "vitest";
import type { limits } from "../../workers/platform/limits.ts";
import { listen } from "../fixtures/http.ts";
import type { Json, Patchbay, Reply } from "../support/patchbay.ts";
import { forThisFile } from "../support/setup.ts";
import { storedRows } from "../support/stored.ts";

export type LimitName = keyof typeof limits;

export type Trial = {
  /** Gives Patchbay this much. It returns the refusal, or nothing once it has seen that all of it was taken. */
  attempt(patchbay: Patchbay, size: number): Promise<string | undefined>;
  /** By default, ten times the limit. */
  above?: number;
  /** What the refusal says, where that is not the limit's value. */
  says?: string;
};

export type Trials = Partial<Record<LimitName, Trial | Trial["attempt"]>>;

/** What Patchbay writes by itself, at any time. */
const HISTORY = ["attempts", "activity_logs", "incidents", "inbox_entries", "notifications"];

function rowCounts(patchbay: Patchbay): [string, number][] {
  return Object.entries(storedRows(patchbay)).flatMap(([table, rows]) =>
    HISTORY.includes(table) ? [] : [[table, rows.length]],
  );
}

/** A refused request must have stored nothing, and an accepted one must pass `isWhole`. */
export async function refusalOf(
  patchbay: Patchbay,
  send: () => Promise<Reply>,
  isWhole: (body: Json) => unknown = () => undefined,
): Promise<string | undefined> {
  const before = rowCounts(patchbay);
  const { status, body, text } = await send();
  expect(status, text.slice(0, 300)).toBeLessThan(500);
  if (status < 400) return void (await isWhole(body));
  expect(rowCounts(patchbay)).toEqual(before);
  return body.error.message ?? body.error;
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function names(count: number, prefix = "n"): string[] {
  return times(count, (index) => `${prefix}${index}`);
}

export function byName<Value>(count: number, value: Value, prefix?: string): Record<string, Value> {
  return Object.fromEntries(names(count, prefix).map((name) => [name, value]));
}

/** The value that `make` gives when its text is so long that all of it has `size` characters as JSON. */
export function sized<Value>(size: number, make: (padding: string) => Value): Value {
  return make("x".repeat(size - JSON.stringify(make("")).length));
}

/** For the address of what need not work. */
export const nowhere = await forThisFile(listen((_request, response) => response.writeHead(404).end()));

export function idleServer(fields: object = {}): object {
  return {
    name: `s${crypto.randomUUID().slice(0, 8)}`,
    type: "http",
    url: nowhere.url,
    enabled: false,
    ...fields,
  };
}
