// The dashboard imports this too, so it depends on nothing.

const BASE = "https://patchbay.invalid";
const RESUMABLE =
  /^\/(?:o\/.+|oauth\/.+|(?:consent|invite|device)(?:\/.*)?|api\/auth\/oauth2\/authorize|api\/mcp\/servers\/[^/]+\/login)$/;

/** `next` comes from a link, so it may lead only to those of Patchbay's own pages that send people to sign in. */
export function safeNext(next: string | undefined): string {
  if (!next?.startsWith("/") || !URL.canParse(next, BASE)) return "/";
  const { origin, pathname, search, hash } = new URL(next, BASE);
  return origin === BASE && RESUMABLE.test(pathname) ? pathname + search + hash : "/";
}
