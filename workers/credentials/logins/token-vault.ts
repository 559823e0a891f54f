import { DurableObject } from "cloudflare:workers";
import { and, eq } from "drizzle-orm";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { logFault } from "../../platform/errors.ts";
import { withRequestId } from "../../platform/log.ts";
import { waitAtMost } from "../../platform/patience.ts";
import { hasOlderKey, keyIdOf, seal, unseal } from "../../platform/sealing.ts";
import { objectNamed } from "../../platform/storage-faults.ts";
import { CLIENT_SECRET_FIELD } from "../fields.ts";
import { forgetRegistration } from "../oauth/registration.ts";
import { refreshTokens, revokeTokens, type Terms } from "../oauth/token-endpoint.ts";
import { openSecret } from "../secrets.ts";
import { logins, serverSecrets } from "../tables.ts";
import { type LoginRef, loginContext, markExpired } from "./logins.ts";
import { warnOfEnd } from "./notices.ts";
import {
  afterFailure,
  afterRenewal,
  expiresAt,
  foreseenEnd,
  freshUntil,
  type Grant,
  idleDueAt,
  nextAlarm,
} from "./renewal.ts";

/** An access token, which an isolate may use until `until` without asking again. */
export type Lease = { accessToken: string; serial: number; until: number; isRenewable: boolean };
export type LeaseOutcome = { lease: Lease } | { ended: true } | { unavailable: string };

/** How a login ends. Its client's secret may be newer than the one that the vault has seen. */
export type Retirement = { revoke: boolean; sealedClientSecret: string | null };

type Stored = { login: LoginRef; sealed: string };

const KEY = "grant";
const WAIT_WITH_TOKEN_MS = 3000;
const WAIT_WITHOUT_TOKEN_MS = 20_000;
const REVOCATION_WAIT_MS = 2000;
const NOT_RENEWABLE = "The access token has ended or is refused, and the provider issued no refresh token.";

/** One login's tokens. All isolates come here to renew them, so there is one refresh at a time, worldwide. */
export class TokenVault extends DurableObject<Env> {
  #grant: Grant | undefined;
  #renewing: Promise<void> | undefined;
  #retired: Retirement | undefined;
  #refusedSerial: number | undefined;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    void ctx.blockConcurrencyWhile(async () => {
      const stored = this.#stored();
      if (stored === undefined) return;
      this.#grant = await unseal(env, loginContext(stored.login, KEY), stored.sealed).then(JSON.parse, () => undefined);
      if (this.#grant !== undefined && hasOlderKey(env, stored.sealed)) await this.#save(stored.login, this.#grant);
    });
  }

  /** Takes a new login's tokens, and returns when it will next look at them. */
  async deposit(login: LoginRef, grant: Grant): Promise<number> {
    await this.#save(login, grant);
    const dueAt = nextAlarm(grant, Date.now());
    await this.ctx.storage.setAlarm(dueAt);
    return dueAt;
  }

  /** A token with enough lifetime left, other than the one with `refusedSerial`, which the server has turned down. */
  async lease(login: LoginRef, refusedSerial?: number): Promise<LeaseOutcome> {
    const isUsable = ({ serial, tokens }: Grant): boolean => serial !== refusedSerial && Date.now() < expiresAt(tokens);
    const before = this.#grant;
    if (before?.serial === refusedSerial) this.#refusedSerial = refusedSerial;
    const isWanting = before !== undefined && (!isUsable(before) || Date.now() >= freshUntil(before.tokens));
    // A refresh may end the token before it, so nobody is handed that one without waiting a moment.
    if (before !== undefined && (isWanting || this.#renewing !== undefined)) {
      await waitAtMost(isUsable(before) ? WAIT_WITH_TOKEN_MS : WAIT_WITHOUT_TOKEN_MS, this.#renew(login, before));
    }

    const grant = this.#grant;
    if (grant === undefined) return this.#withoutGrant(login);
    if (!isUsable(grant)) return { unavailable: grant.setback?.reason ?? "The provider has not answered yet." };
    const { tokens, serial, setback } = grant;
    const until = Math.min(Math.max(freshUntil(tokens), setback?.retryAt ?? 0), expiresAt(tokens));
    const isRenewable = tokens.refreshToken !== undefined;
    return { lease: { accessToken: tokens.accessToken, serial, until, isRenewable } };
  }

  /** Deletes the tokens, whatever the provider says to their revocation. */
  async retire(retirement: Retirement = { revoke: true, sealedClientSecret: null }): Promise<void> {
    const [grant, stored] = [this.#grant, this.#stored()];
    this.#retired = retirement;
    await this.#empty();
    if (grant && stored) await waitAtMost(REVOCATION_WAIT_MS, this.#revokeIfRetired(stored.login, grant));
  }

  /** Renews an idle login that is due, warns of its end, and sets the next alarm. Cron calls it if that was lost. */
  async keepAlive(login: LoginRef): Promise<void> {
    const db = database(this.env);
    const theLogin = eq(logins.id, login.id);
    if ((await db.$count(logins, theLogin)) === 0) return this.retire();
    if (this.#grant !== undefined && Date.now() >= idleDueAt(this.#grant)) await this.#renew(login, this.#grant);
    if (this.#grant === undefined) return void (await this.#withoutGrant(login));

    const now = Date.now();
    const [dueAt, end] = [nextAlarm(this.#grant, now), foreseenEnd(this.#grant)];
    await this.ctx.storage.setAlarm(dueAt);
    if (end !== undefined && end.warnAt <= now && now < end.endsAt) {
      await warnOfEnd(this.env, login, new Date(end.endsAt));
    }
    await db
      .update(logins)
      .set({ dueAt: new Date(dueAt) })
      .where(and(theLogin, eq(logins.state, "signed_in")));
  }

  /** The id of the key that its tokens need. Waking it has moved them to the newest that it knows. */
  sealedWith(): string | undefined {
    const stored = this.#stored();
    return stored && keyIdOf(stored.sealed);
  }

  override async alarm(): Promise<void> {
    const stored = this.#stored();
    if (stored !== undefined) await withRequestId(() => this.keepAlive(stored.login));
  }

  /** Joins the refresh in flight, or starts one unless it is backing off. */
  async #renew(login: LoginRef, grant: Grant): Promise<void> {
    if (Date.now() < (grant.setback?.retryAt ?? 0)) return;
    this.#renewing ??= this.#refresh(login, grant)
      .catch((error) => logFault("renewing a login", error))
      .finally(() => {
        this.#renewing = undefined;
      });
    await this.#renewing;
  }

  async #refresh(login: LoginRef, before: Grant): Promise<void> {
    const { refreshToken } = before.tokens;
    if (refreshToken === undefined) return this.#end(login, NOT_RENEWABLE);
    const grant = { ...before, terms: await this.#currentTerms(login, before) };
    const outcome = await refreshTokens({ ...grant, env: this.env }, grant.terms, refreshToken);

    if ("tokens" in outcome) {
      const renewed = afterRenewal(grant, outcome.tokens);
      await this.#save(login, renewed);
      await this.#revokeIfRetired(login, renewed);
      return;
    }
    const { failure } = outcome;
    const isForgotten = failure.kind === "bad_client" && grant.terms.client.origin === "registered";
    if (isForgotten && !grant.setback?.refusals) await forgetRegistration(this.env, grant.serverId);
    const now = Date.now();
    const tokenWorks = now < expiresAt(grant.tokens) && grant.serial !== this.#refusedSerial;
    const waiting = afterFailure(grant, failure, { now, tokenWorks });
    if (waiting !== undefined) return this.#save(login, waiting);
    await this.#end(login, `The login could not be renewed. ${failure.reason}`);
  }

  /** With the client secret of today. It is read through the login, which ends if the secret is meant for another place. */
  async #currentTerms({ id }: LoginRef, { terms }: Grant): Promise<Terms> {
    if (!hasEnteredSecret(terms)) return terms;
    const found = await database(this.env)
      .select({ secret: serverSecrets })
      .from(logins)
      .innerJoin(serverSecrets, eq(serverSecrets.serverId, logins.serverId))
      .where(and(eq(logins.id, id), eq(serverSecrets.field, CLIENT_SECRET_FIELD)))
      .get();
    return found ? withSecret(terms, await openSecret(this.env, found.secret)) : terms;
  }

  /** The output gate holds every reply until the write is durable, so no token is used before its pair is stored. */
  async #save({ id, organizationId }: LoginRef, grant: Grant): Promise<void> {
    const login = { id, organizationId };
    const sealed = await seal(this.env, loginContext(login, KEY), JSON.stringify(grant));
    if (this.#retired !== undefined) return;
    this.ctx.storage.kv.put(KEY, { login, sealed } satisfies Stored);
    this.#grant = grant;
  }

  async #withoutGrant(login: LoginRef): Promise<LeaseOutcome> {
    if (this.#stored() !== undefined)
      return { unavailable: "Its tokens were sealed with a key that is not in SEALING_KEYS." };
    await markExpired(this.env, login, "Its tokens are no longer stored.");
    return { ended: true };
  }

  /** The record first: it is what tells the member why. */
  async #end(login: LoginRef, reason: string): Promise<void> {
    await markExpired(this.env, login, reason);
    await this.#empty();
  }

  #empty(): Promise<void> {
    this.#grant = undefined;
    return this.ctx.storage.deleteAll();
  }

  async #revokeIfRetired({ organizationId }: LoginRef, grant: Grant): Promise<void> {
    if (!this.#retired?.revoke) return;
    const { sealedClientSecret: sealed } = this.#retired;
    const { serverId, terms, tokens } = grant;
    const place = { organizationId, serverId, field: CLIENT_SECRET_FIELD };
    const current =
      sealed !== null && hasEnteredSecret(terms)
        ? withSecret(terms, await openSecret(this.env, { ...place, sealed }))
        : terms;
    await revokeTokens({ ...grant, env: this.env }, current, tokens);
  }

  #stored(): Stored | undefined {
    return this.ctx.storage.kv.get<Stored>(KEY);
  }
}

function hasEnteredSecret({ client }: Terms): boolean {
  return client.origin === "entered" && client.method !== "none";
}

function withSecret(terms: Terms, secret: string): Terms {
  return { ...terms, client: { ...terms.client, secret } };
}

/** A lease that is asked for again joins the refresh in flight, or finds its result. */
export function vaultOf(env: Env, loginId: string): DurableObjectStub<TokenVault> {
  return objectNamed<TokenVault>(env.TOKEN_VAULT, loginId, ["deposit", "lease", "retire", "keepAlive", "sealedWith"]);
}
