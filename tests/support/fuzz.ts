// What every property test shares. It runs in Node and in workerd.
import fc from "fast-check";
import { inject } from "vitest";

/** The same cases in every run, unless FUZZ_SEED chooses others. FUZZ_DEPTH multiplies their number. */
export function seeded(runs = 100) {
  const { seed, depth } = inject("fuzz");
  return { seed, numRuns: Math.ceil(runs * depth) };
}

/** Any text: plain, full of punctuation, or from all of Unicode with half a pair now and then. */
export const anyText = fc.oneof(
  fc.string(),
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom(..."a1 \t\n\r\0\"'\\,:=#{}[]\u00A0\u2028é😀", "\ud800") }),
);

/** Texts that are made of a language's own pieces, and so get further into its parser than noise does. */
export function madeOf(pieces: string[], maxLength = 12): fc.Arbitrary<string> {
  return fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => parts.join(""));
}

const PUNCTUATION = [..."\"'\\,:=#{}[]&*!-|>?%@`.0 \t\n\r\0\u00A0\u2028\uFEFF", "\ud800", "/*", "//", "```", "---"];

/** Valid texts after a few slips: a stretch is lost, doubled or replaced, or the end is missing. */
export function mutated(valid: fc.Arbitrary<string>, pieces: string[] = []): fc.Arbitrary<string> {
  const slip = fc.record({
    kind: fc.constantFrom("replace", "replace", "replace", "double", "end"),
    where: fc.noBias(fc.nat()),
    length: fc.nat(8),
    piece: fc.constantFrom("", ...pieces, ...PUNCTUATION),
  });
  return fc.tuple(valid, fc.array(slip, { minLength: 1, maxLength: 3 })).map(([original, slips]) =>
    slips.reduce((text, { kind, where, length, piece }) => {
      const at = where % (text.length + 1);
      if (kind === "end") return text.slice(0, at);
      if (kind === "double") return text.slice(0, at + length) + text.slice(at);
      return text.slice(0, at) + piece + text.slice(at + (length % 3));
    }, original),
  );
}

/** Ways to cut bytes into chunks, also within a character. */
export const chunkSizes = fc.array(fc.integer({ min: 1, max: 80 }), { minLength: 1, maxLength: 6 });

export function inChunks(text: string, sizes: number[]): Buffer[] {
  const [bytes, chunks]: [Buffer, Buffer[]] = [Buffer.from(text), []];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length) {
    chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]));
  }
  return chunks;
}

/** What a parser returns, or else its own refusal. Any other error fails the property. */
export function outcomeOf<Value, Refusal>(
  parse: () => Value,
  Coded: new (...parts: never[]) => Refusal,
): { value?: Value; refusal?: Refusal } {
  try {
    return { value: parse() };
  } catch (error) {
    if (error instanceof Coded) return { refusal: error };
    throw error;
  }
}
