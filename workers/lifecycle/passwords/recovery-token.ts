// Also runs in Node, for `npm run recover`. A token is signed, not stored, so making one needs no database.
import { hkdfSync } from "node:crypto";
import { jwtVerify, SignJWT } from "jose";

export const RECOVERY_MINUTES = 30;

export type Recovery = { email: string; issuedAt: Date };

export function signRecoveryToken(authSecret: string, { email, issuedAt }: Recovery): Promise<string> {
  return new SignJWT()
    .setProtectedHeader({ alg: "HS256" })
    .setSubject(email)
    .setIssuedAt(issuedAt.getTime() / 1000)
    .setExpirationTime(new Date(issuedAt.getTime() + RECOVERY_MINUTES * 60_000))
    .sign(signingKey(authSecret));
}

/** Undefined for a token that is forged, expired or of another kind. */
export async function readRecoveryToken(authSecret: string, token: string): Promise<Recovery | undefined> {
  const verified = await jwtVerify(token, signingKey(authSecret), { algorithms: ["HS256"] }).catch(() => undefined);
  const { sub, iat } = verified?.payload ?? {};
  return sub && iat ? { email: sub, issuedAt: new Date(Math.round(iat * 1000)) } : undefined;
}

export function resetUrl(publicUrl: string, token: string): string {
  return `${publicUrl}/reset-password?token=${token}`;
}

function signingKey(authSecret: string): Uint8Array {
  return new Uint8Array(hkdfSync("sha256", authSecret, "patchbay", "password-recovery", 32));
}
