import { digest } from "../../platform/digest.ts";
import { NewServer } from "../../servers/schemas.ts";

const LONGEST = 24;
const MARK_LENGTH = 4;

/**
 * A distinct server name for each of a config's names. They depend on the config alone, and not on the servers that
 * exist, so that a second import arrives at the same ones and meets the first.
 */
export function serverNames(written: string[]): Map<string, string> {
  const names = new Map(written.filter(isValid).map((name) => [name, name]));
  const taken = new Set(names.values());
  for (const name of written.filter((each) => !names.has(each))) {
    let slug = slugOf(name);
    for (let attempt = 0; !isValid(slug) || taken.has(slug); attempt++) {
      const stem = slugOf(name).slice(0, LONGEST - MARK_LENGTH - 1) || "server";
      slug = `${stem.replace(/[-_]$/, "")}-${digest(`${attempt} ${name}`).slice(0, MARK_LENGTH)}`;
    }
    names.set(name, slug);
    taken.add(slug);
  }
  return names;
}

function slugOf(name: string): string {
  const whole = simplify(name);
  if (whole === "mcp" || whole === "patchbay") return `${whole}-server`;
  if (whole.length <= LONGEST) return whole;
  // Of a long path, such as github.com/owner/repository, the end says the most.
  return shorten(name.split("/").map(simplify).findLast(Boolean) ?? whole);
}

/** The first word tends to name the maker and the last the product, so the ones between them go first. */
function shorten(slug: string): string {
  if (slug.length <= LONGEST) return slug;
  const [first = "", ...rest] = slug.split(/[-_]/).filter((word) => word !== "mcp" && word !== "server");
  const tail = rest.slice(-LONGEST);
  while (tail.length > 1 && [first, ...tail].join("-").length > LONGEST) tail.shift();
  return [first, ...tail].join("-");
}

function simplify(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.replace(/[^a-z0-9]+/g, (gap) => (gap === "_" ? gap : "-")).replace(/^[-_]|[-_]$/g, "");
}

function isValid(name: string): boolean {
  return name.length <= LONGEST && NewServer.shape.name.safeParse(name).success;
}
