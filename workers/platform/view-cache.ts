import { LRUCache } from "lru-cache";
import { MEBIBYTE } from "./limits.ts";

const BYTES = 16 * MEBIBYTE;
/** A larger value counts as this. It is in memory anyway, and refusing it would have every request build another. */
const MOST_BYTES_EACH = 12 * MEBIBYTE;
const VIEWS = 2000;

/** Holds what is made of a caller's view, under a hash of its content. So views that are alike share one value. */
export class ViewCache<Value extends object> {
  readonly #hashes = new LRUCache<string, string>({ max: VIEWS });
  readonly #values: LRUCache<string, Value>;

  constructor(bytesOf: (value: Value) => number) {
    const sizeCalculation = (value: Value): number => Math.min(bytesOf(value), MOST_BYTES_EACH);
    this.#values = new LRUCache({ maxSize: BYTES, sizeCalculation });
  }

  get(view: string): Value | undefined {
    return this.#values.get(this.#hashes.get(view) ?? "");
  }

  /** `build` is called only if no value has this hash. */
  share(view: string, hash: string, build: () => Value): Value {
    const value = this.#values.get(hash) ?? build();
    this.#values.set(hash, value);
    this.#hashes.set(view, hash);
    return value;
  }
}
