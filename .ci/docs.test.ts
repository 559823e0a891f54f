import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";

const root = join(import.meta.dirname, "..");
const SOURCE_FOLDERS = ["workers", "runner", "web", "cli", "tests", "bench", "demo", ".ci"];

const read = (file: string) => readFileSync(join(root, file), "utf8");
const prose = (page: string) => read(page).replace(/^ *```[\s\S]*?^ *```/gm, "");
const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, match]) => match);

/** As GitHub makes them from headings. */
const anchorsOf = (page: string) =>
  found(prose(page), /^#+ (.+)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

function resolves(target: string) {
  const [file, anchor] = target.split("#");
  return existsSync(join(root, file)) && (anchor === undefined || anchorsOf(file).includes(anchor));
}

/** A page's relative links and images, as paths from the root. */
function linksOf(page: string) {
  return found(prose(page), /(?:\]\(|^\[[^\]]+\]: )([^\s)]+)/gm)
    .filter((link) => !/^[a-z]+:/.test(link))
    .map((link) => (link.startsWith("#") ? page + link : join(dirname(page), link)));
}

const pages = globSync("docs/*.md", { cwd: root });

describe.each(["README.md", ...pages])("%s", (page) => {
  test("its links, images and anchors resolve", () => {
    expect(linksOf(page).filter((link) => !resolves(link))).toEqual([]);
  });

  test("the source files that it names exist", () => {
    const paths = found(prose(page), /`([\w.-]+\/[\w./-]*)`/g);
    const inSource = paths.filter((path) => SOURCE_FOLDERS.includes(path.split("/")[0]));
    expect(inSource.filter((path) => !resolves(path))).toEqual([]);
  });
});

test("the README leads to every page", () => {
  expect(linksOf("README.md")).toEqual(expect.arrayContaining(pages));
});

test("every page that the source names exists", () => {
  const files = globSync(`{${SOURCE_FOLDERS}}/**/*.{ts,tsx,mjs}`, { cwd: root, exclude: ["**/node_modules"] });
  const named = files.flatMap((file) => found(read(file), /(?<![\w/])(docs\/[\w-]+\.md(?:#[\w-]+)?)/g));
  expect(named).toContain("docs/settings.md");
  expect(named.filter((target) => !resolves(target))).toEqual([]);
});

test("every test that the security page cites exists", () => {
  const citations = [...read("docs/security.md").matchAll(/`([\w-]+)`:((?:,?\s+"[^"]+")+)/g)];
  const missing = citations.flatMap(([, name, quotes]) =>
    found(quotes, /"([^"]+)"/g).filter((words) => !read(`tests/${name}.test.ts`).includes(words)),
  );
  expect(citations.length).toBeGreaterThan(0);
  expect(missing).toEqual([]);
});
