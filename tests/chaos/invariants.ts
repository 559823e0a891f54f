// What must hold after any fault. Each check returns its violations, in words.
import { setTimeout as sleep } from "node:timers/promises";
import { apiWith, type TestMember } from "../support/members.ts";
import type { Json } from "../support/patchbay.ts";
import type { Fault, Scene } from "./faults.ts";
import { LANES } from "./load.ts";
import { receiptFor } from "./servers.ts";

const COMES_BACK_MS = 20_000;
const TICKET = /ticket-[a-z]+-\d+/g;

const ownerOf = (ticket: string) => ticket.split("-")[1];

/** Tries until `look` finds no violation, and returns the last ones if it never does. */
async function eventually(look: () => Promise<string[]> | string[]): Promise<string[]> {
  const until = Date.now() + COMES_BACK_MS;
  for (;;) {
    const violations = await look();
    if (violations.length === 0 || Date.now() > until) return violations;
    await sleep(150);
  }
}

async function forEach<Item>(items: Item[], check: (item: Item) => Promise<string[]>): Promise<string[]> {
  return (await Promise.all(items.map(check))).flat();
}

function unless(holds: unknown, violation: string): string[] {
  return holds ? [] : [violation];
}

export async function nothingWentAstray({ world, load }: Scene): Promise<string[]> {
  const { patchbay, http, oauth, model, ledger, records } = world;
  const pages = ["mcp/servers", "activity?limit=200", "notifications", `mcp/servers/${records.stdio.id}/process`];
  for (const page of pages) await load.api(patchbay, "GET", `/api/${page}`);
  const secrets = world.secrets();
  const leaks = (where: string, text: string, own: string[] = []) =>
    secrets.filter((secret) => text.includes(secret) && !own.includes(secret)).map(() => `A secret is in ${where}`);
  const sentTo = ({ requests }: Json) =>
    requests
      .splice(0)
      .map(({ headers, raw, text }) => JSON.stringify(headers) + (raw ?? text))
      .join();
  const effects = ledger.read();
  const sessions = Map.groupBy(effects, ({ session }) => session);
  sessions.delete(undefined);

  return [
    ...load.calls.flatMap(({ ticket, text }) =>
      unless(
        (text.match(TICKET) ?? []).every((named) => named === ticket),
        `${ticket} was answered with ${text}`,
      ),
    ),
    ...effects.flatMap(({ ticket, account }) =>
      unless(account === undefined || account.startsWith(ownerOf(ticket)), `${ticket} ran as ${account}`),
    ),
    ...sessions.values().flatMap((shared) => {
      const owners = new Set(shared.map(({ ticket }) => ownerOf(ticket)));
      return unless(owners.size === 1, `One session served ${[...owners]}`);
    }),
    ...load.replies.flatMap(({ what, text }) => leaks(`the reply to ${what}`, text)),
    ...leaks("Patchbay's output", patchbay.output()),
    ...Object.entries(http).flatMap(([name, server]) => leaks(`a request to ${name}`, sentTo(server), [server.secret])),
    ...leaks("a request to oauth", sentTo(oauth), oauth.provider.secrets),
    ...leaks("a request to the model", sentTo(model), [model.apiKey]),
  ];
}

export function effectsAreRight({ world, load }: Scene): string[] {
  const effects = Map.groupBy(world.ledger.read(), ({ ticket }) => ticket);
  return [
    ...effects.entries().flatMap(([ticket, { length }]) => unless(length === 1, `${ticket} ran ${length} times`)),
    ...load.calls.flatMap(({ lane, ticket, text, isAnswered }) => {
      const [effect] = effects.get(ticket) ?? [];
      if (effect === undefined) return unless(!isAnswered, `${ticket} was answered, and never ran`);
      if (lane !== "guarded") return unless(!text.includes("did not run"), `${ticket} ran, and was told: ${text}`);
      const verdict = load.verdicts.get(ticket);
      return unless(verdict?.action === "approve" && verdict.sentAt <= effect.at, `${ticket} ran without approval`);
    }),
  ];
}

export async function nothingWasLost(scene: Scene, faults: Fault[]): Promise<string[]> {
  const { world, load } = scene;
  const found = await Promise.all([
    forEach(world.members, (member) => keysAreKept(scene, member)),
    forEach([...load.verdicts.values()], async ({ member, id, action, isAcknowledged }) => {
      const { status } = (await member.api("GET", `/api/approvals/${id}`)).body;
      const expected = { approve: "approved", deny: "denied" }[action];
      return unless(!isAcknowledged || status === expected, `An approval that was ${expected} is ${status}`);
    }),
    forEach(load.runs, ({ member, id, ticket }) =>
      eventually(async () => {
        if (id === undefined) return [];
        const { status, output, errorMessage } = (await member.api("GET", `/api/executions/${id}`)).body;
        const isRight = output === receiptFor(ticket) || /outcome.* is unknown/.test(output);
        return unless(
          status === "completed" && isRight,
          `The run of ${ticket} is ${status}: ${errorMessage ?? output}`,
        );
      }),
    ),
    loginsWork(scene, faults),
  ]);
  return found.flat();
}

async function keysAreKept({ world, load }: Scene, member: TestMember): Promise<string[]> {
  const listed = Map.groupBy<string, Json>((await member.api("GET", "/api/keys")).body, ({ name }) => name);
  const made = load.keys.filter((each) => each.member === member);
  return forEach(made, async ({ name, key, revocation }) => {
    const copies = listed.get(name)?.length ?? 0;
    if (key === undefined || revocation === "sent") return unless(copies <= 1, `${name} was made ${copies} times`);
    const { status } = await apiWith(world.patchbay, { authorization: `Bearer ${key}` })("GET", "/api/me");
    const isRight = revocation ? copies === 0 && status === 401 : copies === 1 && status === 200;
    return unless(isRight, `${name}, ${revocation ? "revoked" : "made"}, is listed ${copies} times and gets ${status}`);
  });
}

/** With no access token left, a call proves that Patchbay holds the latest refresh token. */
async function loginsWork({ world, load }: Scene, faults: Fault[]): Promise<string[]> {
  const { oauth, logins, members, newcomer, ledger } = world;
  const mayReplay = faults.some(({ cutsRefresh }) => cutsRefresh);
  const lastAcknowledged = load.accounts.findLastIndex(({ isAcknowledged }) => isAcknowledged);
  const possible = load.accounts.slice(lastAcknowledged).map(({ name }) => name);
  oauth.endAccessTokens();

  const violations = await forEach([...members, newcomer], (member) =>
    eventually(async () => {
      const { ticket, text, isAnswered } = await load.call("oauth", member);
      const wasEnded = oauth.dishonoured.values().some((account) => account.startsWith(member.name));
      if (wasEnded && (await logins.loginOf(member)).state === "expired") return logins.logIn(member).then(() => []);
      if (!isAnswered) return [`The login of ${member.name} does not work: ${text}`];
      if (member !== newcomer || lastAcknowledged < 0) return [];
      const account = ledger.read().find((effect) => effect.ticket === ticket)?.account ?? "";
      return unless(possible.includes(account), `The login is that of ${account}, and not one of ${possible}`);
    }),
  );
  const replayed = [...oauth.dishonoured];
  oauth.dishonoured.clear();
  return [...violations, ...unless(mayReplay || replayed.length === 0, `Refresh tokens were spent twice: ${replayed}`)];
}

/** While the load goes on. Logins are left to `loginsWork`, since the provider may have ended one. */
export function everyServerAnswers({ world, load }: Scene): Promise<string[]> {
  const lanes = LANES.filter((lane) => lane !== "oauth");
  const pairs = world.members.flatMap((member) => lanes.map((lane) => ({ member, lane })));
  return forEach(pairs, ({ member, lane }) =>
    eventually(async () => {
      if (lane === "guarded") return unless(await load.callGuarded(member, "approve"), "No approved call runs");
      const { isAnswered, text } = await load.call(lane, member);
      return unless(isAnswered, `${lane} has not come back for ${member.name}: ${text}`);
    }),
  );
}

export function theHealthyAnswered({ load }: Scene, faults: Fault[]): string[] {
  const healthy = LANES.filter((lane) => !faults.some(({ hurts }) => hurts.includes(lane)));
  const excused = faults.some(({ hurtsApi }) => hurtsApi) ? [0, 503] : [];
  const isDecent = (text: string) => /needs approval|denied this call|has used this approval/.test(text);
  return [
    ...load.calls
      .filter(({ lane, isAnswered, text }) => healthy.includes(lane) && !isAnswered && !isDecent(text))
      .map(({ lane, text }) => `${lane} is healthy, and answered ${text}`),
    ...load.replies
      .filter(({ status, text }) =>
        status === 0 || status >= 500 ? !excused.includes(status) : text.includes("could not complete"),
      )
      .map(({ what, status, text }) => `${what} got ${status}: ${text}`),
  ];
}

export function noProcessIsLeftOver({ family }: Scene): Promise<string[]> {
  return eventually(() => [
    ...family.orphans().map(({ command }) => `Left over: ${command}`),
    ...Object.entries(family.byPart()).flatMap(([part, { length }]) =>
      unless(length === 1, `${length} of ${part} run`),
    ),
  ]);
}
