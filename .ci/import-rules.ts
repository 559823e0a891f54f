import { globSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { parseSync, Visitor } from "oxc-parser";

/** The folders of workers/. Each may import only from those before it. */
const FEATURES = [
  "platform",
  "activity",
  "accounts",
  "notifications",
  "providers",
  "runner",
  "repositories",
  "servers",
  "clients",
  "credentials",
  "upstream",
  "catalog",
  "agents",
  "access",
  "calls",
  "connect",
  "health",
  "executions",
  "built-in",
  "lifecycle",
  "gateway",
];

/** The files through which one feature reaches another. Those of platform/ are all open. */
const DOORS = ["", "index", "tables", "schemas"];

/** Every module that the source names: static, dynamic, re-exported, or for a type alone. */
function importsOf(file: string, source: string): string[] {
  const { program, errors } = parseSync(file, source);
  if (errors[0]) throw new Error(`Cannot parse ${file}: ${errors[0].message}`);

  const found: string[] = [];
  function collect(node: { source: { type: string; value?: unknown } | null }): void {
    if (typeof node.source?.value === "string") found.push(node.source.value);
  }
  new Visitor({
    ImportDeclaration: collect,
    ImportExpression: collect,
    ExportAllDeclaration: collect,
    ExportNamedDeclaration: collect,
    TSImportType: collect,
  }).visit(program);
  return found;
}

/** Why `file`, a path under workers/, may not import `specifier`; or nothing, if it may. */
function objection(file: string, specifier: string): string | undefined {
  if (!specifier.startsWith(".") || !file.includes("/")) return undefined;
  const [feature = ""] = file.split("/");
  const target = posix.join(posix.dirname(file), specifier);
  if (target === "../package.json") return undefined;

  const [other = "", ...rest] = target.split("/");
  if (other === feature) return undefined;
  if (!FEATURES.includes(other)) return "which is in no feature";
  if (FEATURES.indexOf(other) > FEATURES.indexOf(feature)) return `but ${other} comes after ${feature}`;
  if (other === "platform" || DOORS.includes(rest.join("/").replace(/\.ts$/, ""))) return undefined;
  return `which is private to ${other}: use its index.ts, tables.ts or schemas.ts`;
}

/** Checks the source under `folder`. Tests are exempt, since they go in by the Worker's front door. */
export function checkImports(folder: string): { filesRead: number; faults: string[] } {
  const files = globSync("**/*.ts", { cwd: folder, exclude: ["**/*.test.ts"] }).sort();
  const faults = files.length === 0 ? [`Found no source files in ${folder}.`] : [];

  for (const file of files) {
    const [feature = ""] = file.split("/");
    if (feature !== file && !FEATURES.includes(feature)) {
      faults.push(`${file} is in a folder that has no place in the order of features.`);
      continue;
    }
    for (const specifier of importsOf(file, readFileSync(join(folder, file), "utf8"))) {
      const reason = objection(file, specifier);
      if (reason) faults.push(`${file} imports ${specifier}, ${reason}.`);
    }
  }
  return { filesRead: files.length, faults };
}
