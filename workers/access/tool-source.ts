import type { Member } from "../accounts/index.ts";
import { type Entry, fingerprintOf } from "../catalog/index.ts";
import { digest } from "../platform/digest.ts";
import { asObject } from "../platform/json.ts";
import { product } from "../platform/product.ts";
import type { ApprovalRules, ServerRow } from "../servers/tables.ts";
import type { KnownServer } from "./known-servers.ts";

type Rules = ApprovalRules & Pick<ServerRow, "ownerId" | "sharing" | "enabled" | "url" | "pinnedTools">;

/** What `decide` needs to know of a server. Patchbay's own tools have one too, though they have no record. */
export type ToolSource = { id: string; name: string; row: Rules; disabledTools: Set<string> };

export const BUILT_IN: ToolSource = {
  id: product.name,
  name: product.name,
  disabledTools: new Set(),
  row: {
    ownerId: "",
    sharing: "organization",
    enabled: true,
    url: null,
    pinnedTools: [],
    protection: "secure",
    approval: "writes",
    autoTools: [],
    manualTools: [],
    readOnlyTools: [],
    approvers: [],
    approvalNeedsBrowser: false,
    mayAlwaysAllow: true,
  },
};

export function isKnownServer(source: ToolSource): source is KnownServer {
  return source !== BUILT_IN;
}

/** As its server claims, or its server's owner has confirmed. Approvals go by the owner's word alone. */
export function isReadOnly({ row }: ToolSource, { name, definition }: Entry): boolean {
  return asObject(definition.annotations).readOnlyHint === true || row.readOnlyTools.includes(name);
}

/** What an approval holds for: this definition of a tool, at this address. */
export function definitionKeyOf({ row }: ToolSource, tool: Entry): string {
  return digest(`${fingerprintOf(tool)} ${row.url}`);
}

export function approvesOwnCalls({ id }: Pick<Member, "id">, { row: { approvers } }: ToolSource): boolean {
  return approvers.length === 0 || approvers.includes(id);
}

export function mayAlwaysAllow(member: Pick<Member, "id">, source: ToolSource): boolean {
  return source.row.mayAlwaysAllow && approvesOwnCalls(member, source);
}
