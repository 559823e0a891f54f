import { count } from "../lib/format.ts";
import { joinWords } from "./program/words.ts";
import type { Server } from "./queries.ts";

export const transportLabels: Record<Server["type"], string> = { http: "Streamable HTTP", sse: "SSE", stdio: "stdio" };

export const approvalLabels: Record<Server["effectiveApproval"], string> = {
  auto: "Automatic",
  manual: "Manual",
  writes: "Only for writes",
};

export const protectionLabels: Record<Server["protection"], string> = { secure: "Secure", external: "External" };

const authLabels: Record<Server["auth"]["type"], string> = {
  none: "No credentials",
  apiKey: "Shared API key",
  personalKey: "Personal API keys",
  oauth2: "OAuth logins",
};

export function authLabel({ auth, credentialOrigins, headerKeys, envNames }: Server): string {
  const hasOthers = credentialOrigins.length + headerKeys.length + envNames.length > 0;
  return auth.type === "none" && hasOthers ? "Shared credentials" : authLabels[auth.type];
}

export function sharingLabel({ sharing }: Server): string {
  if (sharing === "organization") return "Shared with everyone";
  return sharing === "private" || sharing.length === 0 ? "Private" : `Shared with ${count(sharing.length, "member")}`;
}

export function displayName(server: Pick<Server, "name" | "title">): string {
  return server.title || server.name;
}

type Target = { url?: string | null; command?: string | null; args?: string[] };

export function urlOrCommand({ url, command, args = [] }: Target): string {
  return url ?? joinWords(command ? [command, ...args] : args);
}

/** The file that a repository's or a bundle's server starts from. */
export function entryOf({ source, bundleEntry }: Server): string | null {
  return source?.kind === "repo" ? source.entryPath : bundleEntry;
}

/** Where calls go, in one line. */
export function targetOf(server: Server): string {
  return entryOf(server) ?? urlOrCommand(server);
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 8);
}

/** What the server calls itself, with its version. One that gave neither has them stored as empty. */
export function identity({ serverInfo }: Server): string | undefined {
  if (!serverInfo) return undefined;
  return `${serverInfo.title || serverInfo.name} ${serverInfo.version}`.trim().slice(0, 200) || undefined;
}

export const toolChangeRules: Record<Server["toolChanges"], string> = {
  accept: "A new or changed tool is offered at once, and the owner and admins are told.",
  hold: "A new or changed tool is not offered until the owner or an admin accepts it.",
};

export function heldLabel({ heldToolCount }: Server): string {
  return `${count(heldToolCount, "tool")} held for review`;
}
