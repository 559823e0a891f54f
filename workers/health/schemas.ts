import { z } from "@hono/zod-openapi";
import { Timestamp } from "../platform/routing.ts";

const Hour = z.object({
  at: Timestamp.describe("When the hour began"),
  upSeconds: z.number().describe("Each check stands for the time since the one before it"),
  downSeconds: z.number(),
  averageMs: z.int().nullable().describe("Of the checks that passed. Null if there was none, or calls saved them all"),
  slowestMs: z.int().nullable(),
});

const Check = z.object({
  at: Timestamp,
  isUp: z.boolean(),
  durationMs: z.int().nullable().describe("Null if it failed, or a recent call saved it"),
});

const Incident = z
  .object({
    id: z.string(),
    startedAt: Timestamp.describe("The first of the two failed checks"),
    endedAt: Timestamp.nullable(),
    ending: z.enum(["recovered", "disabled"]).nullable(),
    cause: z.string(),
    code: z.string().describe("As a server's `lastErrorCode`"),
  })
  .openapi("Incident");

export const Health = z
  .object({
    intervalSeconds: z.int(),
    uptime: z.number().nullable().describe("The share of the checked time in which it was up, from 0 to 1"),
    hours: z.array(Hour).describe("Oldest first. An hour without a check is left out"),
    checks: z.array(Check).describe("The latest, oldest first"),
    incidents: z.array(Incident).describe("Newest first"),
  })
  .openapi("Health");
export type Health = z.infer<typeof Health>;
