import { invalidField } from "../../platform/errors.ts";

export type ToolMode = "all" | "deferred";

/** What `?tools=` asks for, if anything. */
export function toolModeOf({ url }: Request): ToolMode | undefined {
  if (!url.includes("?")) return undefined;
  const [mode, ...others] = new Set(new URL(url).searchParams.getAll("tools"));
  if (others.length === 0 && (mode === undefined || mode === "all" || mode === "deferred")) return mode;
  throw invalidField("tools", 'must be "all" or "deferred", or be left out.');
}
