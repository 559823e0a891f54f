import { expect, test } from "vitest";
import { MEBIBYTE } from "./limits.ts";
import { ViewCache } from "./view-cache.ts";

const newCache = () => new ViewCache<{ bytes: number }>(({ bytes }) => bytes);

test("views share a value only if their hashes are the same", () => {
  const cache = newCache();
  const first = cache.share("ann", "same", () => ({ bytes: 1 }));
  cache.share("bob", "same", () => ({ bytes: 2 }));
  cache.share("eve", "other", () => ({ bytes: 3 }));
  expect(cache.get("bob")).toBe(first);
  expect([cache.get("eve"), cache.get("joe")]).toEqual([{ bytes: 3 }, undefined]);
});

test("one value that is larger than the cache is kept, beside small ones, and two are not", () => {
  const cache = newCache();
  const [large, small] = [{ bytes: 30 * MEBIBYTE }, { bytes: MEBIBYTE }];
  cache.share("ann", "a", () => large);
  cache.share("bob", "b", () => small);
  expect([cache.get("ann"), cache.get("bob")]).toEqual([large, small]);
  cache.share("eve", "c", () => ({ ...large }));
  expect([cache.get("ann"), cache.get("eve")]).toEqual([undefined, large]);
});
