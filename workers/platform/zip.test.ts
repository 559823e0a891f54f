import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { madeOf, seeded } from "../../tests/support/fuzz.ts";
import { innerPath } from "./inner-path.ts";
import { readZip, ZipError } from "./zip.ts";

const paths = madeOf(["a", "b.js", "/", "\\", ".", "..", "C:", " ", "é", "\n", "\0"], 8);

function isInside(path: string): boolean {
  return `${posix.resolve("/bundle", path)}/`.startsWith("/bundle/") && !/\\|\p{Cc}|^[A-Za-z]:\//u.test(path);
}

test("any path is refused, or stays in its folder and is in its plain form", () => {
  const property = fc.property(paths, (written) => {
    const path = innerPath(written);
    if (path !== undefined) expect([isInside(path), innerPath(path)]).toEqual([true, path]);
  });
  fc.assert(property, seeded(1000));
});

test("what a library packed is read back", async () => {
  const files = fc.dictionary(fc.stringMatching(/^[a-zé]{1,5}(\/[a-z]{1,5}){0,2}\.js$/), fc.uint8Array());
  const property = fc.asyncProperty(files, fc.constantFrom(0, 6), async (packed, level) => {
    const read: Record<string, Uint8Array> = {};
    for (const { path, open } of await readZip(Buffer.from(zipSync(packed, { level })))) {
      read[path] = Uint8Array.from(await buffer(await open()));
    }
    expect(read).toEqual(packed);
  });
  await fc.assert(property, seeded(50));
});

test("a damaged archive is refused with a reason, or has only files that stay in their folder and keep to their size", async () => {
  const slips = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(0, 1, 8, 0x2e, 0x2f, 0x7f, 0xff)), {
    maxLength: 3,
  });
  const property = fc.asyncProperty(fc.oneof(fc.constant("a/b.js"), paths), slips, async (name, changes) => {
    const bytes = Buffer.from(
      zipSync({ [name]: Buffer.alloc(500), "index.js": Buffer.from("1") }, { mtime: "2026-01-01" }),
    );
    for (const [where, byte] of changes) bytes[where % bytes.length] = byte;
    const files = await readZip(bytes).catch((error) => (error instanceof ZipError ? [] : Promise.reject(error)));
    for (const { path, size, open } of files) {
      expect(isInside(path)).toBe(true);
      const content = await open()
        .then(buffer)
        .catch(() => undefined);
      expect(content?.length ?? size).toBe(size);
    }
  });
  await fc.assert(property, seeded(300));
});
