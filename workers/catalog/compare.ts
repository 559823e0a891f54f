// Which differences between two listings are changes to review. No clock, storage or network.

/** Fingerprints by tool name. */
export type Tools = ReadonlyMap<string, string>;

/** `before` is the version that was trusted: null for a new tool. `after` is null for a removed one. */
export type Change = { name: string; before: string | null; after: string | null };

export type Comparison = {
  listed: Tools;
  /** What the same credentials listed last. Undefined the first time. */
  previous: { tools: Tools; listedAt: number } | undefined;
  /** What other members' logins list, by fingerprint. */
  others: ReadonlyMap<string, { name: string; unreportedSince: number }>;
  held: Change[];
};

/** A listing is compared with its own member's last one, since members may rightly see different tools. */
export function findChanges({ listed, previous, others, held }: Comparison): Change[] {
  const heldByVersion = new Map(held.map((change) => [change.after, change]));
  const trustedBehind = (fingerprint: string | undefined): string | null => {
    const waiting = fingerprint === undefined ? undefined : heldByVersion.get(fingerprint);
    return waiting ? waiting.before : (fingerprint ?? null);
  };
  const unheld = [...listed].filter(([, after]) => !heldByVersion.has(after));

  if (previous === undefined) {
    // A first listing is taken on trust, except for one more version of a tool that is under review.
    const heldByName = new Map(held.map((change) => [change.name, change]));
    return unheld.flatMap(([name, after]) => {
      const waiting = heldByName.get(name);
      return waiting && after !== waiting.before && !others.has(after) ? [{ ...waiting, after }] : [];
    });
  }

  // What another member has seen for longer than this one has lacked it is a difference between the two.
  const isKnown = (fingerprint: string): boolean =>
    (others.get(fingerprint)?.unreportedSince ?? Infinity) < previous.listedAt;
  const changed = unheld
    .map(([name, after]) => ({ name, before: trustedBehind(previous.tools.get(name)), after }))
    .filter(({ before, after }) => before !== after && !isKnown(after));

  const namesOfOthers = new Set([...others.values()].map(({ name }) => name));
  const removed = [...previous.tools]
    .filter(([name]) => !listed.has(name) && !namesOfOthers.has(name))
    .map(([name, fingerprint]) => ({ name, before: trustedBehind(fingerprint), after: null }))
    .filter(({ before }) => before !== null);
  return [...changed, ...removed];
}

export function kindOf({ before, after }: Omit<Change, "name">): "added" | "changed" | "removed" {
  if (before === null) return "added";
  return after === null ? "removed" : "changed";
}
