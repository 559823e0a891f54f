import { parseDocument } from "yaml";
import { isObject } from "../../platform/json.ts";
import { valueOfYaml } from "../../platform/yaml.ts";

/** Keys as they are written, in order. One may come twice. */
export type Field = [key: string, value: unknown];

const KEY = /^["']?([A-Za-z][\w-]*)["']?[^\S\n]*:/;
const BEFORE_A_KEY = /\n(?=["']?[A-Za-z][\w-]*["']?[^\S\n]*:(?!\/\/))/;

/**
 * Claude Code accepts front matter that is not YAML, most often for a colon in a description. There, each field is
 * read by itself, and one that is still not YAML is the text after its key.
 */
export function readFields(frontMatter: string): Field[] {
  const whole = parseYaml(frontMatter);
  if (isObject(whole) && typeof (whole.description ?? "") === "string") return Object.entries(whole);
  return frontMatter.split(BEFORE_A_KEY).flatMap(readField);
}

function readField(lines: string): Field[] {
  const [label = "", key] = KEY.exec(lines) ?? [];
  if (key === undefined) return [];
  const text = lines.slice(label.length);
  const parsed = parseYaml(`value: ${text}`);
  const value = isObject(parsed) ? parsed.value : undefined;
  const isProse = value === undefined || (key === "description" && typeof value !== "string");
  return [[key, isProse ? text.trim() : value]];
}

/** Every scalar stays the text that it was written as. Undefined if it is not YAML. */
function parseYaml(text: string): unknown {
  const document = parseDocument(text, { schema: "failsafe", prettyErrors: false, logLevel: "error" });
  if (document.errors.length + document.warnings.length > 0) return undefined;
  try {
    return valueOfYaml(document);
  } catch {
    // A value that starts with * is an alias of nothing.
    return undefined;
  }
}
