import { type Access, freshSnapshot } from "../access/index.ts";
import { requireActive } from "../accounts/index.ts";
import { ApiError } from "../platform/errors.ts";
import { stepAgent } from "./agent/step.ts";
import type { Setup } from "./setup.ts";
import { failure, type Next, type Work } from "./work.ts";
import { stepWorkflow } from "./workflows/step.ts";

/** Every step begins by asking again who the member is, so whatever has been revoked stops here. */
export async function takeStep(base: Omit<Work, "access">): Promise<{ next: Next; revision: number }> {
  const { organizationId, memberId, keyId } = base.setup;
  const snapshot = await freshSnapshot(base.runtime.env, organizationId);
  const { revision } = snapshot;
  const member = snapshot.members.get(memberId);
  if (member === undefined) return { revision, next: failure("The member who started it has left the organization.") };
  const way = keyId === undefined ? undefined : snapshot.waysIn.get(keyId);
  if (keyId !== undefined && way === undefined) {
    return { revision, next: failure("The key or the client that started it has been revoked.") };
  }
  if (way?.expiresAt && way.expiresAt <= new Date()) {
    return { revision, next: failure("The key that started it has expired.") };
  }
  try {
    requireActive(member);
    return { revision, next: await stepOfKind(base, base.setup, { member, snapshot }) };
  } catch (error) {
    if (error instanceof ApiError) return { revision, next: failure(error.message) };
    throw error;
  }
}

function stepOfKind(base: Omit<Work, "access">, { task, ...rest }: Setup, access: Access): Promise<Next> {
  return task.kind === "agent"
    ? stepAgent({ ...base, access, setup: { ...rest, task } })
    : stepWorkflow({ ...base, access, setup: { ...rest, task } });
}
