import { expect } from "vitest";
import type { RawOptions } from "../fixtures/raw-server.ts";
import { addMember, apiWithCookie, type TestMember } from "./members.ts";
import type { Json, Patchbay } from "./patchbay.ts";
import { bareClient } from "./rpc.ts";
import { addRawServer } from "./setup.ts";

/** A member, with their browser, and a client that uses their key and cannot be asked anything. */
export async function addCaller(patchbay: Patchbay, options: { role?: string } = {}) {
  const member = await addMember(patchbay, options);
  const endpoint = { url: `${patchbay.url}/mcp`, key: member.apiKey };
  const browser = apiWithCookie(patchbay, member.cookie, member.organizationId);
  return { ...member, endpoint, browser, client: bareClient("modern", endpoint) };
}

/** An external server, with nothing said of approval. */
export async function addGuardedServer(patchbay: Patchbay, fields: object = {}, options: RawOptions = {}) {
  const server = await addRawServer(patchbay, options, { protection: "external", ...fields });
  return { ...server, echo: `${server.name}__echo`, runs: () => server.handled("tools/call") };
}

/** The id in the link of a call that is still waiting. */
export function approvalIdIn(result: Json): string {
  const id = result?.isError && /\/o\/[\w-]+\/approvals\/(\w+)/.exec(result.content[0].text)?.[1];
  if (!id) throw new Error(`Expected a link to an approval: ${JSON.stringify(result)}`);
  return id;
}

/** Waits until the member sees one pending approval. */
export async function pendingFor({ api }: Pick<TestMember, "api">): Promise<Json> {
  let pending: Json[] = [];
  const read = async () => {
    pending = (await api("GET", "/api/approvals?status=pending")).body;
    return pending;
  };
  await expect.poll(read).toHaveLength(1);
  return pending[0];
}
