import { expect, test } from "vitest";
import type { Env } from "../../platform/env.ts";
import { limits } from "../../platform/limits.ts";
import { approvalWaitSeconds } from "./gate.ts";

test.each([
  [undefined, 25],
  ["", 25],
  ["soon", 25],
  ["0", 0],
  ["40", 40],
  ["86400", limits.maxApprovalWaitSeconds],
])("with APPROVAL_WAIT_SECONDS=%j a call waits %i s", (APPROVAL_WAIT_SECONDS, seconds) => {
  expect(approvalWaitSeconds({ APPROVAL_WAIT_SECONDS } as Env)).toBe(seconds);
});
