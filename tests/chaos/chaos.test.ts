// Faults under load. By default each comes once; CHAOS_ROUNDS draws that many, alone and in pairs. See docs/reliability.md.
import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { apiWithCookie } from "../support/members.ts";
import { Family } from "./family.ts";
import { type Fault, INSIDE_FAULTS, OUTSIDE_FAULTS, type Scene } from "./faults.ts";
import {
  effectsAreRight,
  everyServerAnswers,
  noProcessIsLeftOver,
  nothingWasLost,
  nothingWentAstray,
  theHealthyAnswered,
} from "./invariants.ts";
import { Load } from "./load.ts";
import { seeded } from "./random.ts";
import { startWorld } from "./world.ts";

const MOST_ROUNDS = 300;
const LASTS_MS = 600;

const count = Math.min(Number(process.env.CHAOS_ROUNDS ?? 0), MOST_ROUNDS);
const seed = process.env.CHAOS_SEED || (count ? String(randomInt(1e9)) : "1");

function plan(): Fault[][] {
  const random = seeded(seed);
  if (!count) return random.shuffled([...OUTSIDE_FAULTS, ...INSIDE_FAULTS]).map((fault) => [fault]);
  return Array.from({ length: count }, () => {
    const [outside, inside] = [random.pick(OUTSIDE_FAULTS), random.pick(INSIDE_FAULTS)];
    return random.pick([[outside], [inside], [outside, inside], [outside, inside]]);
  });
}

const world = await startWorld();
const family = new Family(world);
afterAll(() => family.endOrphans());

async function suffer(scene: Scene, [fault, ...others]: Fault[]): Promise<void> {
  if (fault === undefined) return sleep(count ? scene.random.below(5 * LASTS_MS) : LASTS_MS);
  const { hits, mend } = await fault.strike(scene);
  try {
    await expect.poll(hits, { timeout: 30_000, message: `No request met "${fault.name}"` }).toBeGreaterThan(0);
    await suffer(scene, others);
  } finally {
    await mend?.();
  }
}

/** A member can have only so many waiting. */
async function denyIgnoredCalls(): Promise<void> {
  for (const { cookie } of world.members) {
    const api = apiWithCookie(world.patchbay, cookie);
    const { body } = await api("GET", "/api/approvals?status=pending");
    await Promise.all(body.map(({ id }) => api("POST", `/api/approvals/${id}/deny`, {})));
  }
}

for (const [round, faults] of plan().entries()) {
  const names = faults.map(({ name }) => name).join(", and ");
  test(`CHAOS_SEED=${seed}, round ${round + 1}: ${names}`, { timeout: 180_000 }, async () => {
    const load = new Load(world, `${seed} ${round}`);
    const scene = { world, family, load, random: seeded(`${seed} ${round} faults`) };
    const stillDown = await suffer(scene, faults)
      .then(() => everyServerAnswers(scene))
      .finally(() => load.stop());

    // Before the other checks add calls of their own.
    const unhealthy = theHealthyAnswered(scene, faults);
    const violations = {
      "acknowledged writes and logins are kept": await nothingWasLost(scene, faults),
      "the healthy answer, all comes back, and no process is left over": [
        ...unhealthy,
        ...stillDown,
        ...(await noProcessIsLeftOver(scene)),
      ],
      "no answer or secret goes astray": await nothingWentAstray(scene),
      "no side effect runs twice or unapproved": effectsAreRight(scene),
    };
    await denyIgnoredCalls();
    for (const [invariant, found] of Object.entries(violations))
      expect.soft(found.length, [invariant, ...found.slice(0, 5)].join("\n  ")).toBe(0);
  });
}
