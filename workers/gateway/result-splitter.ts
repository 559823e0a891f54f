import { JsonError } from "../platform/json.ts";
import { JsonScanner, type JsonVisitor } from "../platform/json-scanner.ts";
import { limits } from "../platform/limits.ts";
import { type LinkPlace, linkPlaces } from "./resource-links.ts";

/** What the buffered path does to a result's bulk, said so that it can be done in passing. */
export type Rewriting = {
  method: string;
  /** Goes before each link's URI. */
  linkPrefix?: string;
  /** Whether structured content that starts with this character goes under `result`. */
  wraps(first: string): boolean;
};

/** The members of a result that nothing between the wire and the client needs to see. */
const BULK = ["content", "contents", "messages", "structuredContent"];

/**
 * Splits a server's message, piece by piece, into the bulk of its result and the rest. The rest stays a whole message
 * that takes the usual path, with `marker` in place of each member that went ahead.
 */
export class ResultSplitter implements JsonVisitor {
  readonly marker = crypto.randomUUID();
  readonly #scanner = new JsonScanner(this);
  readonly #requestId: string;
  readonly #rewriting: Rewriting;
  readonly #places: LinkPlace[];
  /** By depth, the `type` of each open object. */
  readonly #types: unknown[] = [];
  #bulk = "";
  #rest = "";
  #id: unknown;
  /** The text of an id or a type, while it is read. */
  #noted: string | undefined;
  #results = 0;
  #members = 0;
  /** What closes the member that is going ahead, if one is. */
  #closing: string | undefined;
  #afterQuote = "";
  #isBroken = false;

  constructor(requestId: string, rewriting: Rewriting) {
    this.#requestId = requestId;
    this.#rewriting = rewriting;
    this.#places = rewriting.linkPrefix === undefined ? [] : linkPlaces(rewriting.method);
  }

  /** `bulk` is members of an object, with the commas between them. */
  split(piece: string): { bulk: string; rest: string } {
    try {
      if (!this.#isBroken) this.#scanner.write(piece);
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      // Whoever parses the rest then meets the same fault.
      this.#rest += error.code === "too_deep" ? "[".repeat(limits.nesting + 1) : "\0";
      this.#isBroken = true;
    }
    const parts = { bulk: this.#bulk, rest: this.#rest };
    this.#bulk = this.#rest = "";
    return parts;
  }

  enter(first: string, label: string): void {
    const { path } = this.#scanner;
    if (path.length === 1 && path[0] === "result") this.#results++;
    this.#noted = path.at(-1) === (path.length === 1 ? "id" : "type") ? "" : undefined;
    if (path.length === 2 && this.#mayGoAhead(first)) {
      const isWrapped = path[1] === "structuredContent" && this.#rewriting.wraps(first);
      this.#rest += `"${this.marker}":0`;
      this.#bulk += `${this.#members++ > 0 ? "," : ""}${label}${isWrapped ? '{"result":' : ""}`;
      this.#closing = isWrapped ? "}" : "";
      return;
    }
    this.#write(label);
    this.#types[path.length] = undefined;
    if (first === '"' && this.#isLink()) this.#afterQuote = this.#rewriting.linkPrefix ?? "";
  }

  text(text: string): void {
    this.#write(text + this.#afterQuote);
    this.#afterQuote = "";
    if (this.#noted !== undefined) this.#noted += text;
  }

  leave(): void {
    const depth = this.#scanner.path.length;
    if (this.#noted !== undefined) {
      if (depth === 1) this.#id = JSON.parse(this.#noted);
      else this.#types[depth - 1] = JSON.parse(this.#noted);
      this.#noted = undefined;
    }
    if (this.#closing === undefined || depth !== 2) return;
    this.#bulk += this.#closing;
    this.#closing = undefined;
  }

  #write(text: string): void {
    if (this.#closing === undefined) this.#rest += text;
    else this.#bulk += text;
  }

  /** Many servers write the id last. What went ahead of a wrong one is withdrawn. */
  #mayGoAhead(first: string): boolean {
    const [top, member] = this.#scanner.path;
    const mayBeTheReply = this.#results === 1 && (this.#id === undefined || this.#id === this.#requestId);
    return top === "result" && BULK.includes(member ?? "") && '{["'.includes(first) && mayBeTheReply;
  }

  /** A block that has yet to name its type counts as the kind that has a URI in this place. */
  #isLink(): boolean {
    const { path } = this.#scanner;
    if (this.#closing === undefined || path.at(-1) !== "uri") return false;
    return this.#places.some(({ block, type, within }) => {
      const expected = ["result", ...block, ...within, "uri"];
      const named = this.#types[block.length + 1];
      const fits = type === undefined || named === undefined || named === type;
      return fits && expected.length === path.length && expected.every((key, depth) => key === path[depth]);
    });
  }
}
