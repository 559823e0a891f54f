import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../../tests/support/fuzz.ts";
import type { Edge } from "./definition.ts";
import { graphOf } from "./graph.ts";
import { Schedule } from "./schedule.ts";

type Results = Record<string, "fails" | Record<string, unknown>[]>;

/** `"a,b>c"` is an edge from a and b to c. */
function edge(ends: string, rest: Partial<Edge> = {}): Edge {
  const [from = [], to = []] = ends.split(">").map((side) => side.split(","));
  return { from, to, ...rest };
}

/** Runs to the end. `pick` chooses which of the running nodes finishes next. */
function play(given: (string | Edge)[], results: Results = {}, pick = (running: string[]) => running[0]) {
  const edges = given.map((each) => (typeof each === "string" ? edge(each) : each));
  const names = edges.flatMap(({ from, to }) => [from, to].flat()).filter((name) => !["START", "END"].includes(name));
  const outputsOf = (name: string) => (Array.isArray(results[name]) ? Object.keys(results[name][0] ?? {}) : []);
  const nodes = Object.fromEntries(names.map((name) => [name, { agent: "a", prompt: "p", outputs: outputsOf(name) }]));
  const schedule = new Schedule(graphOf({ nodes, edges }), { yes: true });
  const finished: string[] = [];
  for (;;) {
    for (let name = schedule.next(); name; name = schedule.next()) schedule.start(name);
    const name = pick([...schedule.running]);
    if (name === undefined) return { schedule, finished, order: finished.join(" "), ended: schedule.endedAt.size > 0 };
    const result = results[name] ?? [];
    const attempt = finished.filter((each) => each === name).length;
    if (finished.push(name) > 5000) throw new Error("It does not end.");
    if (result === "fails") schedule.fail(name);
    else schedule.complete(name, result[attempt] ?? result.at(-1) ?? {});
  }
}

const latest = (running: string[]) => running.at(-1);

test("a join waits for the longer branch, and its node runs once, also with separate edges", () => {
  expect(play(["START>a,b", "a>a2", "a2,b>c", "c>END"], {}, latest).order).toBe("b a a2 c");
  expect(play(["START>a,b", "a>a2", "a2>c", "b>c", "c>END"], {}, latest).order).toBe("b a a2 c");
});

test("a join does not wait for a branch that a condition skipped, however late", () => {
  const edges = ["START>a,b", edge("a>a2", { condition: "no" }), "a2,b>c", "c>END"];
  expect(play(edges, {}, latest)).toMatchObject({ order: "b a c", ended: true });
  expect(play(edges)).toMatchObject({ order: "a b c", ended: true });
});

test("a join waits for a branch that is in a loop of its own", () => {
  const edges = ["START>a,b", edge("a>fix", { condition: "not ok", max_retries: 5 }), "fix>a", "a,b>c", "c>END"];
  const results = { a: [{ ok: false }, { ok: false }, { ok: true }] };
  expect(play(edges, results).order).toBe("a b fix a fix a c");
  expect(play(edges, results, latest).order).toBe("b a fix a fix a c");
});

test("a spent retry names its node, and only then do the other edges count", () => {
  const retry = edge("b>a", { max_retries: 2 });
  const { order, schedule } = play([
    "START>a",
    "a>b",
    retry,
    edge("b>help", { condition: "__retry_exhausted_from == 'b'" }),
  ]);
  expect(order).toBe("a b a b a b help");
  expect([...schedule.retries.values()]).toEqual([2]);
});

test("a retry from a join takes the fork again, and a branch that is then skipped is not merged", () => {
  const edges = [
    "START>lead",
    "lead>a",
    edge("lead>b", { condition: "both" }),
    edge("a,b>lead", { condition: "v == 'bad'", max_retries: 3 }),
    "a,b>END",
  ];
  const { order, schedule } = play(edges, {
    lead: [{ both: true }, { both: false }],
    a: [{ v: "good" }],
    b: [{ v: "bad" }],
  });
  expect([order, schedule.state.v]).toEqual(["lead a b lead a", "good"]);
});

test.each([
  ["last", "x", "y", "y"],
  ["concat", ["x"], ["y"], ["x", "y"]],
  ["concat", "x", "y", "x\n\ny"],
  ["min", 2, "10", 2],
  ["max", 2, null, 2],
  ["all", true, false, false],
  ["any", true, false, true],
] as const)("merge by %s of %j and %j, whichever finishes first", (rule, a, b, expected) => {
  for (const pick of [undefined, latest]) {
    const { schedule } = play(
      [edge("START>b,a", { merge: { v: rule } }), "a,b>END"],
      { a: [{ v: a }], b: [{ v: b }] },
      pick,
    );
    expect(schedule.state.v).toEqual(expected);
  }
});

test("wait-any drops the slower branch, and bears a failure while another can still win", () => {
  const edges = ["START>a,b", "b>b2", edge("a,b2>c", { join: "wait-any" }), "c>END"];
  expect(play(edges)).toMatchObject({ order: "a c", ended: true });
  expect(play(edges, { a: "fails" })).toMatchObject({ order: "a b b2 c", ended: true });
  expect(play(edges, { a: "fails", b2: "fails" }).schedule.failedNode).toBe("b2");
});

test.each([
  ["wait-all", "a b"],
  ["fail-fast", "a"],
] as const)("after a failure, %s finishes %s", (join, expected) => {
  const { order, schedule } = play([edge("START>a,b", { join }), "a,b>c", "c>END"], { a: "fails" });
  expect([order, schedule.failedNode]).toEqual([expected, "a"]);
});

const NAMES = ["START", "a", "b", "c", "d", "e", "f"];
const some = (names: string[]) => fc.subarray(names, { minLength: 1, maxLength: Math.min(3, names.length) });
const condition = fc.constantFrom(undefined, "yes", "no");
const forward = fc
  .integer({ min: 1, max: NAMES.length - 1 })
  .chain((cut) => fc.record({ from: some(NAMES.slice(0, cut)), to: some(NAMES.slice(cut)), condition }));
const choices = fc.array(fc.nat(5), { minLength: 1 });

function pickBy(numbers: number[]) {
  let turn = 0;
  return (running: string[]) => running[(numbers[turn++ % numbers.length] ?? 0) % running.length];
}

test("without loops, exactly the nodes that open edges reach run, once, after all that leads to them", () => {
  const property = fc.property(fc.array(forward, { maxLength: 10 }), choices, (edges, numbers) => {
    const reached = new Set(["START"]);
    const open = edges.filter((each) => each.condition !== "no");
    for (const name of reached)
      for (const { from, to } of open) if (from.includes(name)) for (const each of to) reached.add(each);
    const { finished } = play(edges, {}, pickBy(numbers));
    expect(["START", ...finished].sort()).toEqual([...reached].sort());
    for (const { from, to } of open.filter((each) => each.from.some((name) => reached.has(name)))) {
      const places = (names: string[]) => names.map((name) => finished.indexOf(name));
      expect(Math.max(...places(from))).toBeLessThan(Math.min(...places(to)));
    }
  });
  fc.assert(property, seeded(1000));
});

test("with any retries, races and failures it ends, within its bounds, and leaves no node waiting", () => {
  const nodes = some(NAMES.slice(1));
  const retry = fc.record({ from: nodes, to: nodes, condition, max_retries: fc.nat(2) });
  const race = forward.map((each): Edge => ({ ...each, join: "wait-any" }));
  const edges = fc.array(fc.oneof(forward, forward, retry, race), { maxLength: 12 });
  const property = fc.property(edges, choices, fc.constantFrom(...NAMES), (given, numbers, failing) => {
    const { schedule } = play(["START>a", ...given], { [failing]: "fails" }, pickBy(numbers));
    if (schedule.failedNode === undefined) expect([...schedule.due.keys()]).toEqual([]);
    for (const [link, taken] of schedule.retries) expect(taken).toBeLessThanOrEqual(link.max_retries ?? 0);
  });
  fc.assert(property, seeded(2000));
});
