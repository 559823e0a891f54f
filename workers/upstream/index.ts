export { type Ability, abilitiesIn, canAnswer, carriedToLegacy } from "./abilities.ts";
export { type Connection, connectionTo, isStdio } from "./connection.ts";
export { SLOW_AFTER_MS, withDeadline } from "./deadline.ts";
export {
  cancelled,
  capture,
  connectionLost,
  FAILURE_CODES,
  hasCode,
  LOGIN_FAILURES,
  type Outcome,
  UpstreamFailure,
  unwrap,
} from "./failures.ts";
export type { Overview } from "./handshake.ts";
export { upstreamHooks } from "./hooks.ts";
export { type Attempt, inspect } from "./inspect.ts";
export type { Listing } from "./listing.ts";
export { secretsOf } from "./masking.ts";
export type { Piece, Siphon } from "./message-text.ts";
export { decodeHeaderValue, type MirroredArgument, mirroredArguments, mirroredValues } from "./mirrored-headers.ts";
export * from "./protocol.ts";
export { type Caller, requestUpstream, type UpstreamRequest } from "./request.ts";
export { watchResources } from "./resource-watch.ts";
export { type Session, sessionOf } from "./session.ts";
export { type Attendance, UpstreamSession } from "./shared-session/session-object.ts";
export { installOnly, startAndList } from "./stdio/start.ts";
export { startReporter } from "./stdio/start-progress.ts";
export { withTraceContext } from "./trace-context.ts";
