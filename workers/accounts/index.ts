export { countAttempt } from "./attempts.ts";
export { loadAuth, setCookies } from "./cookies.ts";
export { dropDeadInvitations } from "./invitations.ts";
export { organizationOfKey, recordKeyUse, revokeKeysOfAgents, type Scope } from "./keys.ts";
export { isAdmin, type Member, type MemberEnv, memberColumns, requireAdmin } from "./members.ts";
export { endSignIns, startSession } from "./sessions.ts";
export { admit, memberOfCookie, readSignIn } from "./sign-ins.ts";
export { ssoTarget } from "./sso/settings.ts";
export { preparePassword } from "./users.ts";
