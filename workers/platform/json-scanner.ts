import { JsonError } from "./json.ts";
import { limits } from "./limits.ts";

export type JsonVisitor = {
  /** A value is about to start with `first`. `label` is its key and colon as written, or empty outside an object. */
  enter(first: string, label: string): void;
  /** All of the text but labels and the white space between tokens. */
  text(text: string): void;
  /** The value at the scanner's `path` is complete. */
  leave(): void;
};

type State = "value" | "first value" | "key" | "first key" | "colon" | "comma" | "in string" | "in key" | "in word";

const SPACE = /[ \t\r\n]*/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids exactly these in a string
const CHARACTERS = /(?:[^"\\\x00-\x1f]+|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*/y;
const START_OF_ESCAPE = /\\(?:u[\da-fA-F]{0,3})?$/y;
const LETTERS = /[-+.\w]*/y;
const WORD = /^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)$/;

/**
 * Checks JSON that comes in pieces, and hands its text on. The streaming parsers on offer build each string whole,
 * and one string is what a large result mostly is.
 */
export class JsonScanner {
  /** The keys that lead to the current value, with null for an array. */
  readonly path: (string | null)[] = [];
  readonly #visitor: JsonVisitor;
  #state: State = "value";
  /** A key, number or literal that is not yet complete. */
  #token = "";
  #label = "";
  #cutEscape = "";

  constructor(visitor: JsonVisitor) {
    this.#visitor = visitor;
  }

  /** Throws `JsonError` at the first character that cannot be JSON. */
  write(piece: string): void {
    const text = this.#cutEscape + piece;
    this.#cutEscape = "";
    for (let at = 0; at < text.length; ) {
      if (this.#state === "in string" || this.#state === "in key") at = this.#readCharacters(text, at);
      else if (this.#state === "in word") at = this.#readWord(text, at);
      else {
        at = skip(SPACE, text, at);
        if (at < text.length) this.#take(text.charAt(at++));
      }
    }
  }

  #take(character: string): void {
    const state = this.#state;
    const container = this.path.at(-1);
    const closer = container === null ? "]" : "}";
    if (state === "comma" && container === undefined) throw new JsonError("malformed_json");

    if (character === closer && (state === "comma" || state === "first value" || state === "first key")) {
      this.path.pop();
      this.#finish(character);
    } else if (state === "value" || state === "first value") {
      this.#begin(character);
    } else if (state === "comma" && character === ",") {
      this.#visitor.text(character);
      this.#state = container === null ? "value" : "key";
    } else if ((state === "key" || state === "first key") && character === '"') {
      this.#token = character;
      this.#state = "in key";
    } else if (state === "colon" && character === ":") {
      this.path[this.path.length - 1] = JSON.parse(this.#token);
      this.#label = `${this.#token}:`;
      this.#state = "value";
    } else {
      throw new JsonError("malformed_json");
    }
  }

  #begin(first: string): void {
    this.#visitor.enter(first, this.#label);
    this.#label = "";
    if (first === "{" || first === "[") {
      if (this.path.push(first === "{" ? "" : null) > limits.nesting) throw new JsonError("too_deep");
      this.#state = first === "{" ? "first key" : "first value";
    } else {
      this.#state = first === '"' ? "in string" : "in word";
    }
    if (this.#state === "in word") this.#token = first;
    else this.#visitor.text(first);
  }

  #readCharacters(text: string, start: number): number {
    const end = skip(CHARACTERS, text, start);
    const isKey = this.#state === "in key";
    if (isKey) this.#token += text.slice(start, end);
    else this.#visitor.text(text.slice(start, end));

    if (text[end] !== '"') {
      if (end < text.length && skip(START_OF_ESCAPE, text, end) === 0) throw new JsonError("malformed_json");
      this.#cutEscape = text.slice(end);
      return text.length;
    }
    if (isKey) {
      this.#token += '"';
      this.#state = "colon";
    } else this.#finish('"');
    return end + 1;
  }

  #readWord(text: string, start: number): number {
    const end = skip(LETTERS, text, start);
    this.#token += text.slice(start, end);
    if (end === text.length) return end;
    if (!WORD.test(this.#token)) throw new JsonError("malformed_json");
    this.#finish(this.#token);
    return end;
  }

  #finish(lastText: string): void {
    this.#visitor.text(lastText);
    this.#visitor.leave();
    this.#state = "comma";
  }
}

/** Where the match that starts at `at` ends, or 0 without one. */
function skip(sticky: RegExp, text: string, at: number): number {
  sticky.lastIndex = at;
  sticky.test(text);
  return sticky.lastIndex;
}
