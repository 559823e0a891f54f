import { beforeEach, describe, expect, test } from "vitest";
import { limits, MEBIBYTE } from "../../workers/platform/limits.ts";
import type { Json, Patchbay, Reply } from "../support/patchbay.ts";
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

/** Some trials pack hundreds of megabytes, or write a hundred thousand files. */
export const PATIENCE_MS = 300_000;

export function runTrials(patchbay: Patchbay, trials: Trials): void {
  describe.each(Object.entries(trials))("%s", { timeout: PATIENCE_MS }, (name, given) => {
    const limit = limits[name as LimitName];
    const inWords = name.endsWith("Bytes") ? `${limit / MEBIBYTE} MiB` : `${limit}`;
    const { attempt, above = 10 * limit, says = inWords }: Trial = "attempt" in given ? given : { attempt: given };

    // A trial that ended workerd must not take the next with it.
    beforeEach(() =>
      patchbay
        .api("GET", "/api/me")
        .catch(() => patchbay.restart())
        .then(() => undefined),
    );

    test("is taken whole", async () => {
      expect(await attempt(patchbay, limit)).toBeUndefined();
    });

    test(`is named in the refusal of ${above}`, async () => {
      expect(await attempt(patchbay, above)).toContain(says);
    });
  });
}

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
