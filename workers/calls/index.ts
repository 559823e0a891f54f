export { callServer, sessionWith } from "./call.ts";
export { awaitFirstStart, hasNeverStarted } from "./first-start.ts";
export { callHooks } from "./hooks.ts";
export { loginAnswerIn } from "./login-request.ts";
export { awaitsLogin, LOGIN_TOOL, loginTool, standInFor } from "./login-tool.ts";
export { Mailbox } from "./mailbox.ts";
export { type Asked, CallRecord } from "./record.ts";
export { CallRelay, REGISTER_AFTER_MS } from "./relay-object.ts";
