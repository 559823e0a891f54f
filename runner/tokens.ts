import { createPublicKey, type KeyObject } from "node:crypto";
import { jwtVerify } from "jose";
import { LRUCache } from "lru-cache";
import { TOKEN_AUDIENCE, TOKEN_SECONDS } from "../workers/runner/protocol.ts";
import type { Settings } from "./settings.ts";

const CLOCK_SLACK_SECONDS = 30;

/** Admits the Worker. A token is checked once and then remembered until it ends, since it comes with every call. */
export class Tokens {
  readonly #key: KeyObject;
  readonly #organizationId: string | undefined;
  readonly #endOf = new LRUCache<string, number>({ max: 1000 });

  constructor({ publicKey, organizationId }: Pick<Settings, "publicKey" | "organizationId">) {
    this.#key = createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x: publicKey }, format: "jwk" });
    this.#organizationId = organizationId;
  }

  isKnown(authorization: string): boolean {
    return (this.#endOf.get(authorization) ?? 0) > Date.now();
  }

  async verify(authorization: string): Promise<boolean> {
    try {
      const { payload } = await jwtVerify(authorization.replace(/^Bearer /, ""), this.#key, {
        algorithms: ["EdDSA"],
        audience: TOKEN_AUDIENCE,
        subject: this.#organizationId,
        requiredClaims: ["exp"],
        maxTokenAge: TOKEN_SECONDS,
        clockTolerance: CLOCK_SLACK_SECONDS,
      });
      const { iat = 0, exp = 0 } = payload;
      this.#endOf.set(authorization, Math.min(exp, iat + TOKEN_SECONDS) * 1000);
      return true;
    } catch {
      return false;
    }
  }
}
