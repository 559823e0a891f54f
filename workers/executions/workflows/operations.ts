import { asNumber, isTruthy } from "./values.ts";

/** None of them throws, and none returns more than it was given. */
export type Operation = (...values: unknown[]) => unknown;
type Operator = { precedence: number; operation: Operation; compares?: boolean };

const or: Operator = { precedence: 1, operation: (a, b) => isTruthy(a) || isTruthy(b) };
const and: Operator = { precedence: 2, operation: (a, b) => isTruthy(a) && isTruthy(b) };

/** The precedences are on jsep's scale. */
export const BINARY = new Map<string, Operator>([
  ["or", or],
  ["||", or],
  ["and", and],
  ["&&", and],
  ["==", comparing(equals)],
  ["!=", comparing((a, b) => !equals(a, b))],
  ["<", comparing((a, b) => asNumber(a) < asNumber(b))],
  ["<=", comparing((a, b) => asNumber(a) <= asNumber(b))],
  [">", comparing((a, b) => asNumber(a) > asNumber(b))],
  [">=", comparing((a, b) => asNumber(a) >= asNumber(b))],
  ["in", comparing(isAmong)],
  ["not in", comparing((a, b) => !isAmong(a, b))],
  ["+", { precedence: 9, operation: (a, b) => asNumber(a) + asNumber(b) }],
  ["-", { precedence: 9, operation: (a, b) => asNumber(a) - asNumber(b) }],
  ["*", { precedence: 10, operation: (a, b) => asNumber(a) * asNumber(b) }],
  ["/", { precedence: 10, operation: (a, b) => asNumber(a) / asNumber(b) }],
  ["%", { precedence: 10, operation: (a, b) => asNumber(a) % asNumber(b) }],
]);

export const UNARY = new Map<string, Operation>([
  ["!", (a) => !isTruthy(a)],
  ["-", (a) => -asNumber(a)],
]);

export const FUNCTIONS = new Map<string, Operation>([
  ["exists", (a) => a !== null],
  ["empty", (a) => a === null || a === "" || (Array.isArray(a) && a.length === 0)],
  ["lower", (a) => (typeof a === "string" ? a.toLowerCase() : a)],
  ["contains", (a, b) => (typeof a === "string" ? typeof b === "string" && a.includes(b) : isAmong(b, a))],
]);

function comparing(operation: Operation): Operator {
  return { precedence: 6, operation, compares: true };
}

/** What is missing equals `false`. A number or a boolean equals itself in quotes. */
function equals(a: unknown, b: unknown): boolean {
  const isQuoted = (text: unknown, other: unknown): boolean =>
    typeof other === "boolean" ? text === String(other) : typeof other === "number" && asNumber(text) === other;
  return (a ?? false) === (b ?? false) || isQuoted(a, b) || isQuoted(b, a);
}

/** `('a')` is read as `'a'`, so one value counts as a list of one. */
function isAmong(item: unknown, items: unknown): boolean {
  return items !== null && [items].flat().some((each) => equals(item, each));
}
