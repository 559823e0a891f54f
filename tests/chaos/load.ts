// What members do while a fault goes on, and all that they are told.
import { setTimeout as sleep } from "node:timers/promises";
import { authorizeAs } from "../fixtures/authorization-server.ts";
import { endpointOf, visit } from "../support/logins.ts";
import { apiWithCookie, type TestMember } from "../support/members.ts";
import type { Reply } from "../support/patchbay.ts";
import { bareClient, ERAS, textOf } from "../support/rpc.ts";
import { type Random, seeded } from "./random.ts";
import { receiptFor } from "./servers.ts";
import type { World } from "./world.ts";

/** Each is a server, but for `relayed`: a call to the legacy one that passes through a Durable Object. */
export const LANES = ["steady", "modern", "legacy", "relayed", "sse", "oauth", "stdio", "guarded"] as const;
export type Lane = (typeof LANES)[number];

/** A ticket names one intended side effect, and whose it is. `text` is all of the reply. */
export type Call = { lane: Lane; member: TestMember; ticket: string; text: string; isAnswered: boolean };
type Verdict = { action: "approve" | "deny"; member: TestMember; id: string; sentAt: number; isAcknowledged: boolean };
type Key = { member: TestMember; name: string; key?: string; revocation?: "sent" | "acknowledged" };

const CAN_SAMPLE = { "io.modelcontextprotocol/clientCapabilities": { sampling: {} } };
const NO_REPLY: Reply = { status: 0, headers: new Headers(), text: "No reply", body: undefined };

let issued = 0;

export class Load {
  readonly calls: Call[] = [];
  readonly replies: { what: string; status: number; text: string }[] = [];
  /** By ticket. */
  readonly verdicts = new Map<string, Verdict>();
  readonly keys: Key[] = [];
  readonly runs: { member: TestMember; ticket: string; id?: string }[] = [];
  /** The newcomer's accounts, in the order of their logins. */
  readonly accounts: { name: string; isAcknowledged: boolean }[] = [];
  readonly #world: World;
  readonly #random: Random;
  readonly #loops: Promise<void>[] = [];
  #isStopped = false;

  constructor(world: World, seed: string) {
    this.#world = world;
    this.#random = seeded(seed);
    const repeat = (name: string, pauseMs: number, act: (random: Random) => Promise<unknown>) =>
      this.#loops.push(this.#repeat(seeded(`${seed} ${name}`), pauseMs, act));
    for (const member of world.members) {
      for (const lane of LANES) {
        repeat(`${member.name} ${lane}`, 300, (random) =>
          lane === "guarded"
            ? this.callGuarded(member, random.pick(["approve", "approve", "deny", undefined]))
            : this.call(lane, member, { random }),
        );
      }
      repeat(`${member.name} keys`, 600, (random) => this.#makeKey(member, random));
    }
    repeat("runs", 600, (random) => this.#runAgent(random.pick(world.members)));
    repeat("logins", 600, () => this.#logIn());
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all(this.#loops);
  }

  ticketFor(member: TestMember): string {
    return `ticket-${member.name}-${++issued}`;
  }

  /** Every request has the id 1, so that only Patchbay can keep the answers apart. */
  async call(
    lane: Lane,
    member: TestMember,
    { random = this.#random, ticket = this.ticketFor(member), takesMs = random.below(60) } = {},
  ): Promise<Call> {
    const client = bareClient(
      lane === "relayed" ? "modern" : random.pick(ERAS),
      endpointOf(this.#world.patchbay, member),
    );
    const name = `${lane === "relayed" ? "legacy" : lane}__record`;
    const params = { name, arguments: { ticket, takesMs }, ...(lane === "relayed" && { _meta: CAN_SAMPLE }) };
    const { text, body } = await this.#note(name, client.request("tools/call", params));
    const call = { lane, member, ticket, text, isAnswered: textOf(body?.result) === receiptFor(ticket) };
    this.calls.push(call);
    return call;
  }

  /** Two identical calls race for the one decision, and are repeated if that came after their wait. */
  async callGuarded(member: TestMember, action: Verdict["action"] | undefined): Promise<boolean> {
    const ticket = this.ticketFor(member);
    const race = () => Promise.all([1, 2].map(() => this.call("guarded", member, { ticket, takesMs: 20 })));
    let isWaiting = true;
    const first = race().finally(() => (isWaiting = false));
    let id: string | undefined;
    for (let isLast = false; action && id === undefined && !isLast; ) {
      await sleep(150);
      isLast = !isWaiting;
      const { status, body } = await this.api(member, "GET", "/api/approvals?status=pending");
      if (status === 200) id = body.find((each) => each.arguments.ticket === ticket)?.id;
    }
    if (action && id) {
      const verdict = { action, member, id, sentAt: Date.now(), isAcknowledged: false };
      this.verdicts.set(ticket, verdict);
      const browser = { api: apiWithCookie(this.#world.patchbay, member.cookie) };
      verdict.isAcknowledged = (await this.api(browser, "POST", `/api/approvals/${id}/${action}`, {})).status === 200;
    }
    const calls = await first;
    const isRepeated = action === "approve" && !calls.some(({ isAnswered }) => isAnswered);
    return (isRepeated ? await race() : calls).some(({ isAnswered }) => isAnswered);
  }

  api({ api }: Pick<TestMember, "api">, method: string, path: string, body?: unknown): Promise<Reply> {
    return this.#note(`${method} ${path}`, api(method, path, body));
  }

  async #repeat(random: Random, pauseMs: number, act: (random: Random) => Promise<unknown>): Promise<void> {
    while (!this.#isStopped) {
      await act(random);
      if (!this.#isStopped) await sleep(random.below(pauseMs));
    }
  }

  async #note(what: string, replying: Promise<Reply>): Promise<Reply> {
    const reply = await replying.catch(() => NO_REPLY);
    this.replies.push({ what, status: reply.status, text: reply.text });
    return reply;
  }

  async #makeKey(member: TestMember, random: Random): Promise<void> {
    const made: Key = { member, name: `key-${++issued}` };
    this.keys.push(made);
    const { status, body } = await this.api(member, "POST", "/api/keys", { name: made.name, scopes: ["manage"] });
    if (status !== 201) return;
    made.key = body.key;
    if (random.next() < 0.3) return;
    made.revocation = "sent";
    const revoked = await this.api(member, "DELETE", `/api/keys/${body.id}`);
    if (revoked.status === 204) made.revocation = "acknowledged";
    // A key that was lost answers 404, and must not pass for one that may have been revoked.
    if (revoked.status === 404) made.revocation = undefined;
  }

  async #runAgent(member: TestMember): Promise<void> {
    const ticket = this.ticketFor(member);
    const { status, body } = await this.api(member, "POST", "/api/agents/clerk/run", { prompt: ticket });
    this.runs.push({ member, ticket, id: status === 202 ? body.execution_id : undefined });
  }

  async #logIn(): Promise<void> {
    const { patchbay, logins, newcomer } = this.#world;
    const location = (await this.#note("beginning a login", logins.begin(newcomer))).headers.get("location");
    const account = { name: `${newcomer.name}-${++issued}`, isAcknowledged: false };
    const back = location && (await authorizeAs(account.name, location).catch(() => undefined));
    if (!back) return;
    this.accounts.push(account);
    account.isAcknowledged = (await this.#note("ending a login", visit(patchbay, newcomer, back))).status === 302;
  }
}
