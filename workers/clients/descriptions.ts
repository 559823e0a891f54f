import { limits } from "../platform/limits.ts";
import type { ClientIdentity, Redirect } from "./schemas.ts";

/** Control characters, and those that reorder or hide the text around them. */
const INVISIBLE = /[\p{Cc}\p{Cf}]/gu;
const LOOPBACK_HOST = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

/** A client chooses its own name. Only the host of a metadata document says anything about who made it. */
export function describeClient({ clientId, name }: { clientId: string; name: string | null }): ClientIdentity {
  const publisher = URL.parse(clientId)?.host ?? null;
  const visible = name?.replace(INVISIBLE, " ").trim().slice(0, limits.clientNameLength).toWellFormed();
  return { name: visible || publisher || "Unnamed client", publisher };
}

/** Who receives the code. An app's own scheme may be followed by any host at all, so there the scheme is shown too. */
export function describeRedirect(uri: string): Redirect {
  const { protocol, host, hostname } = new URL(uri);
  if (protocol !== "https:" && protocol !== "http:") {
    return { uri, host: host ? `${protocol}//${host}` : protocol, kind: "app" };
  }
  return { uri, host, kind: LOOPBACK_HOST.test(hostname) ? "loopback" : "web" };
}
