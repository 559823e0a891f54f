/** `${KEY}`, and the spellings of clients' configs: `${env:KEY}`, `${input:key}`, `${KEY:-default}` and `{env:KEY}`. */
const PLACEHOLDER = /(?:\$\{(?:env:|input:)?|\{env:)([A-Za-z_][\w.-]{0,127})(?::-([^{}]{0,1000}))?\}/g;

export type Placeholder = { text: string; key: string; fallback: string | undefined };

export function placeholdersIn(text: string): Placeholder[] {
  return [...text.matchAll(PLACEHOLDER)].map(([text, key = "", fallback]) => ({ text, key, fallback }));
}

/** Replaces the placeholders whose keys are in `values`, in one pass, and leaves all others as they are written. */
export function fillIn(text: string, values: ReadonlyMap<string, string>): string {
  return text.replace(PLACEHOLDER, (placeholder, key: string) => values.get(key) ?? placeholder);
}
