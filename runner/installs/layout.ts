import { posix } from "node:path";

export type Language = "node" | "python";

/** Where an entry's dependencies are declared, and where it runs. All paths are relative to the repository. */
export type Layout = { language: Language; installPath: string; manifestPath: string | null };

/** The folder of a repository's or a bundle's files, within an install. */
export const CODE = "code";

const MANIFESTS = { node: ["package.json"], python: ["requirements.txt", "pyproject.toml"] };

export function languageOf(path: string): Language | undefined {
  if (path.endsWith(".py")) return "python";
  return /\.(?:[cm]?[jt]s|tsx)$/.test(path) ? "node" : undefined;
}

export function isTypeScript(path: string): boolean {
  return /\.(?:[cm]?ts|tsx)$/.test(path);
}

/** A folder and those above it, nearest first. */
export function upwardFrom(folder: string): string[] {
  return folder === "." ? ["."] : [folder, ...upwardFrom(posix.dirname(folder))];
}

/** The scan and the install both ask this, so that what the user reviewed is what is built. */
export function layoutOf(entryPath: string, exists: (path: string) => boolean, installPath?: string | null): Layout {
  const language = languageOf(entryPath) ?? "node";
  const folder = posix.dirname(entryPath);
  const manifestPath =
    upwardFrom(installPath ?? folder)
      .flatMap((each) => MANIFESTS[language].map((name) => posix.join(each, name)))
      .find(exists) ?? null;
  return { language, manifestPath, installPath: installPath ?? (manifestPath ? posix.dirname(manifestPath) : folder) };
}
