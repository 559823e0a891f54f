const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** docs/protocol.md gives the lifetimes of tokens. */
export const clientLimits = {
  /** Of a registration, a metadata document or a form. */
  bodyBytes: 16 * 1024,
  redirectUris: 20,
  redirectUriLength: 1000,
  nameLength: 100,
  registrationsPerMinute: 300,
  unapprovedClients: 10_000,
  grantsPerMember: 1000,
  /** For the member to decide, and again for the client to redeem its code. */
  consentSeconds: 10 * MINUTE,
  accessTokenSeconds: HOUR,
  refreshTokenSeconds: 90 * DAY,
  /** How long a refresh token goes on working after its first use. */
  refreshGraceSeconds: MINUTE,
  /** How long a client that no member has let in is remembered. */
  unapprovedClientSeconds: 7 * DAY,
  /** Long, because a client keeps its id after its grant has ended, and few register again when it is refused. */
  approvedClientSeconds: 365 * DAY,
} as const;
