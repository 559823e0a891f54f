import fc from "fast-check";
import { decodeProtectedHeader } from "jose";
import { describe, expect, test } from "vitest";
import { seeded } from "../../tests/support/fuzz.ts";
import { type SealContext, seal, unseal } from "./sealing.ts";

const key = (byte: number, length = 32) => Buffer.alloc(length, byte).toString("base64url");
const keyring = (...keys: string[]) => ({ SEALING_KEYS: keys.join(", ") });
const env = keyring(key(1));
const place: SealContext = { purpose: "server-secret", organizationId: "org", recordId: "record", field: "apiKey" };

test("any text opens as it was sealed", async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: "grapheme" }), async (value) => {
      expect(await unseal(env, place, await seal(env, place, value))).toBe(value);
    }),
    seeded(30),
  );
});

test("equal values have different ciphertexts", async () => {
  const ciphertext = async () => (await seal(env, place, "the secret")).split(".")[3];
  expect(await ciphertext()).not.toBe(await ciphertext());
});

test.each<[Partial<SealContext>, RegExp]>([
  [{ organizationId: "other" }, /another record/],
  [{ recordId: "other" }, /another record/],
  [{ field: "header:x-team" }, /another record/],
  [{ purpose: "request-state" }, /decryption/],
  [{ purpose: "upstream-session" }, /decryption/],
])("a value does not open with %j", async (change, reason) => {
  await expect(unseal(env, { ...place, ...change }, await seal(env, place, "secret"))).rejects.toThrow(reason);
});

describe("rotation", () => {
  const during = keyring(key(2), key(1));
  const after = keyring(key(2));

  test("an old value opens until its key is removed", async () => {
    const sealed = await seal(env, place, "secret");
    expect(await unseal(during, place, sealed)).toBe("secret");
    await expect(unseal(after, place, sealed)).rejects.toThrow("not in SEALING_KEYS");
  });

  test("a new value needs only the first key", async () => {
    expect(await unseal(after, place, await seal(during, place, "secret"))).toBe("secret");
  });

  test.each([0, 16, 33])("a key of %i bytes seals nothing", async (length) => {
    await expect(seal(keyring(key(1, length)), place, "secret")).rejects.toThrow("32 bytes");
  });
});

describe("tampering", () => {
  test("is noticed in any bit of the header, nonce, ciphertext or tag", async () => {
    const parts = (await seal(env, place, "secret")).split(".");
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(0, 2, 3, 4), fc.nat(), async (part, bit) => {
        const bytes = Buffer.from(parts[part], "base64url");
        bytes[(bit >> 3) % bytes.length] ^= 1 << (bit % 8);
        await expect(unseal(env, place, parts.with(part, bytes.toString("base64url")).join("."))).rejects.toThrow();
      }),
      seeded(),
    );
  });

  test("cannot move a value by rewriting its header", async () => {
    const sealed = await seal(env, place, "secret");
    const header = Buffer.from(JSON.stringify({ ...decodeProtectedHeader(sealed), record: "other" }));
    const moved = sealed.replace(/^[^.]+/, header.toString("base64url"));
    await expect(unseal(env, { ...place, recordId: "other" }, moved)).rejects.toThrow(/decryption/);
  });
});
