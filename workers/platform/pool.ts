import pLimit from "p-limit";
import { logFault } from "./errors.ts";

/** An invocation has six connections. */
const AT_ONCE = 5;

/** `Promise.all` over any number of items, for work that holds one connection at a time. */
export function mapInPool<Item, Result>(
  items: Item[],
  work: (item: Item) => Result | PromiseLike<Result>,
): Promise<Result[]> {
  return pLimit(AT_ONCE).map(items, async (item) => work(item));
}

/** Works through `items`, a few at a time. One that fails is logged, and holds up no other. */
export async function inPool<Item>(items: Item[], during: string, work: (item: Item) => Promise<void>): Promise<void> {
  await mapInPool(items, (item) => work(item).catch((error) => logFault(during, error)));
}
