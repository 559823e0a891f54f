export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

const list = new Intl.ListFormat("en-GB");

/** Such as "a, b, c and 4 more". */
export function someOf(names: string[], most = 4): string {
  return list.format(names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names);
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

const compact = new Intl.NumberFormat("en", { notation: "compact" });

export function approximateTokens(tokens: number): string {
  return `~${compact.format(tokens)} tokens`;
}

const relative = new Intl.RelativeTimeFormat("en");
const units = [
  ["year", 365 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export function fromNow(time: Date, now: number): string {
  const seconds = (time.getTime() - now) / 1000;
  // Nearly a whole unit counts as one, so that a key made to last a year does not say "in 365 days".
  const found = units.find(([, size]) => Math.abs(seconds) >= size * 0.99);
  return found ? relative.format(Math.round(seconds / found[1]), found[0]) : "just now";
}

const spans = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
] as const;

/** A longer time in its two largest units, such as "2 h 5 min". */
export function timeSpan(seconds: number): string {
  const whole = Math.round(seconds);
  const parts = spans.map(([unit, size], index) => ({
    unit,
    amount: Math.floor((whole % (spans[index - 1]?.[1] ?? Infinity)) / size),
  }));
  const first = parts.findIndex(({ amount }) => amount > 0);
  if (first < 0) return "0 s";
  return parts
    .slice(first, first + 2)
    .flatMap(({ amount, unit }) => (amount > 0 ? [`${amount} ${unit}`] : []))
    .join(" ");
}

/** Never rounded to all or nothing: a short outage is not 100% of uptime, nor is one error 0% of calls. */
export function percent(share: number): string {
  const rounded = Math.round(share * 10_000) / 100;
  return `${share > 0 && share < 1 ? Math.min(Math.max(rounded, 0.01), 99.99) : rounded}%`;
}

export function compactNumber(amount: number): string {
  return compact.format(amount);
}

export function fileSize(bytes: number): string {
  if (bytes < 1000) return count(bytes, "byte");
  return bytes < 999_950 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1_000_000).toFixed(1)} MB`;
}

const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const date = { month: "short", day: "numeric" } as const;

/** In the viewer's time zone. */
export const timeFormats = {
  day: new Intl.DateTimeFormat("en", date),
  minute: new Intl.DateTimeFormat("en", clock),
  second: new Intl.DateTimeFormat("en", { ...clock, second: "2-digit" }),
  dayAndMinute: new Intl.DateTimeFormat("en", { ...date, ...clock }),
  dayAndSecond: new Intl.DateTimeFormat("en", { ...date, ...clock, second: "2-digit" }),
};
