import { z } from "@hono/zod-openapi";
import { DisplayName } from "../../platform/routing.ts";
import { CreatedApiKey } from "../schemas.ts";

export const KeyProposal = z.object({ name: DisplayName.describe("The key's name, which the member can change") });

export const DeviceLogin = z.object({
  deviceCode: z.string().describe("Secret. It collects the key"),
  userCode: z.string().describe("For the member to type"),
  verificationUrl: z.string(),
  intervalSeconds: z.int().describe("Between attempts to collect the key"),
  expiresInSeconds: z.int(),
});
export type DeviceLogin = z.infer<typeof DeviceLogin>;

export const DeviceCode = z.strictObject({ deviceCode: z.string().max(64) });
export const UserCode = z.strictObject({ userCode: z.string().max(64) });

export const DeviceAnswer = UserCode.extend({ allow: z.boolean(), name: DisplayName.optional() });
export type DeviceAnswer = z.infer<typeof DeviceAnswer>;

export const Collected = z.object({ apiKey: CreatedApiKey.nullable().describe("Null until the member has answered") });
