import type { ResealStep, Tally } from "../../workers/lifecycle/resealing/schemas.ts";
import { LaunchError } from "../launcher/errors.ts";

export type Resealed = Omit<Tally, "place"> & Omit<ResealStep, "cursor">;

function sum(tallies: Tally[]): Omit<Tally, "place"> {
  const total = (count: Exclude<keyof Tally, "place">): number => tallies.reduce((all, each) => all + each[count], 0);
  return { current: total("current"), remaining: total("remaining"), unreadable: total("unreadable") };
}

/** Takes every step of re-sealing, and adds up what they report. */
export async function resealAll(
  takeStep: (cursor: string | undefined) => Promise<ResealStep>,
  onProgress: (values: number) => void,
): Promise<Resealed> {
  const tallies: Tally[] = [];
  let step: ResealStep | undefined;
  do {
    const earlierKey = step?.keyIds[0];
    step = await takeStep(step?.cursor ?? undefined);
    if (earlierKey && earlierKey !== step.keyIds[0])
      throw new LaunchError("The first key changed meanwhile. Try again.");
    tallies.push(...step.places);
    onProgress(sum(tallies).current);
  } while (step.cursor !== null);

  const places = [...Map.groupBy(tallies, ({ place }) => place)].map(([place, parts]) => ({ place, ...sum(parts) }));
  return { keyIds: step.keyIds, ...sum(tallies), places };
}
