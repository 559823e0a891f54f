import { type Access, approvesOwnCalls, definitionKeyOf, type ToolSource } from "../../access/index.ts";
import type { Entry } from "../../catalog/index.ts";
import { digest } from "../../platform/digest.ts";
import { isObject } from "../../platform/json.ts";

/** A call, as far as an approval covers it. Without `keyId` it comes from the dashboard. */
export type Subject = { access: Access & { keyId?: string }; source: ToolSource; tool: Entry; arguments: unknown };

/** The same for a repeat of the call, and for nothing else. A model may write the keys in another order. */
export function callKeyOf({ access, source, tool, arguments: given }: Subject): string {
  const caller = [access.member.id, access.keyId, access.agent?.id, access.run?.id, access.run?.callId];
  return digest(JSON.stringify([caller, source.id, tool.name, definitionKeyOf(source, tool), withSortedKeys(given)]));
}

/** An agent's client may be run by the agent itself, and then no person would see the question. */
export function mayBeApprovedInPlace({ access, source, tool }: Subject): boolean {
  const isAgentsKey = access.keyId !== undefined && access.snapshot.waysIn.get(access.keyId)?.isAgentsKey;
  const needsPage = source.row.approvalNeedsBrowser || tool.role === "changesAgents";
  return approvesOwnCalls(access.member, source) && !isAgentsKey && !needsPage;
}

function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, withSortedKeys(value[key])]),
  );
}
