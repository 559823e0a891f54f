const maxLength = 24;
/** For a name's input, where the API's refusal would not lead back to the field. */
export const nameRules = {
  maxLength,
  pattern: String.raw`[a-z0-9]+([\-_][a-z0-9]+)*`,
  title: "Lower-case letters and digits, joined by single - or _",
};
const reserved = new Set(["patchbay", "mcp"]);
/** Parts of a host name that say nothing about whose server it is. */
const generic = new Set(["www", "mcp", "api", "sse", "app", "server", "co", "com", "org", "net", "ac"]);
/** Hosts where the first part names the project, and the rest its platform. */
const platforms = /\.(workers\.dev|vercel\.app|netlify\.app|fly\.dev|onrender\.com|run\.app|googleapis\.com)$/;

const launchers = new Set(["npx", "uvx", "uv", "run", "node", "python", "python3", "docker", "bunx", "deno"]);
const genericInPaths = new Set(["mcp", "server", "index", "main", "src", "dist", "build", "bin", "lib"]);

/** People paste addresses without their scheme. */
export function withScheme(url: string): string {
  const trimmed = url.trim();
  if (trimmed === "" || trimmed.includes("://")) return trimmed;
  return `${/^(localhost|127\.0\.0\.1)(:|\/|$)/.test(trimmed) ? "http" : "https"}://${trimmed}`;
}

function wordFor(hostname: string): string {
  if (/^(localhost|127\.[\d.]+|\[::1])$/.test(hostname)) return "local";
  if (/^([\d.]+|\[.*])$/.test(hostname)) return "server";
  const labels = hostname.split(".");
  if (labels.length === 1 || platforms.test(hostname)) return labels[0] ?? "";
  return labels.slice(0, -1).findLast((label) => !generic.has(label)) ?? "server";
}

export function slug(text: string, length: number): string {
  return text
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, length)
    .replace(/^-|-$/g, "");
}

/** A valid name that is still free, such as `linear` for `https://mcp.linear.app/mcp`. Empty without a URL. */
export function suggestName(url: string, taken: string[]): string {
  const hostname = URL.parse(withScheme(url))?.hostname;
  return hostname ? freeName(wordFor(hostname), taken) : "";
}

/** From a package or a file, such as `memory` for `npx -y @scope/server-memory@1.2` or for `memory/src/index.ts`. */
export function suggestProgramName(words: string[], taken: string[]): string {
  if (words.length === 0) return "";
  const subject = words.find((word) => !word.startsWith("-") && !launchers.has(word.split("/").at(-1) ?? ""));
  const [unpinned = ""] = (subject ?? "").toLowerCase().split(/(?<=.)[@=]/);
  const names = unpinned.split("/").map((part) =>
    (part.split(".")[0] ?? "")
      .split(/[^a-z0-9]+/)
      .filter((word) => word !== "" && !genericInPaths.has(word))
      .join("-"),
  );
  return freeName(names.findLast(Boolean) ?? "", taken);
}

export function freeName(wanted: string, taken: string[]): string {
  const word = slug(wanted.toLowerCase(), maxLength) || "server";
  let name = word;
  for (let attempt = 2; reserved.has(name) || taken.includes(name); attempt++) {
    name = `${slug(word, maxLength - `-${attempt}`.length)}-${attempt}`;
  }
  return name;
}
