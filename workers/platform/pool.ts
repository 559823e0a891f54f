import pLimit from "p-limit";
import { logFault } from "./errors.ts";

/** An invocation has six connections. */
const AT_ONCE = 5;

/** Works through `items`, a few at a time. One that fails is logged, and holds up no other. */
export async function inPool<Item>(items: Item[], during: string, work: (item: Item) => Promise<void>): Promise<void> {
  await pLimit(AT_ONCE).map(items, (item) => work(item).catch((error) => logFault(during, error)));
}
