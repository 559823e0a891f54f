import type { CallToolResult, ToolAnnotations } from "@modelcontextprotocol/server";

export const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
export const ADDS: ToolAnnotations = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };
export const CANNOT_BE_UNDONE: ToolAnnotations = { readOnlyHint: false, destructiveHint: true, openWorldHint: false };

export function json(value: unknown): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(value, null, 2) }] };
}

/** Whether the text of a record has every word of the query. */
export function mentions(record: unknown, query: string): boolean {
  const text = JSON.stringify(record).toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
