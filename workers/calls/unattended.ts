import { type Caller, cancelled, ErrorCode, errorReply } from "../upstream/index.ts";

/** A caller who hears nothing but the result, and cancels with `signal`. */
export function unattendedCaller(signal: AbortSignal): Caller {
  const controller = new AbortController();
  signal.addEventListener("abort", () => controller.abort(cancelled()));
  return {
    abilities: [],
    logLevel: undefined,
    controller,
    notify: () => undefined,
    ask: async () => errorReply(ErrorCode.methodNotFound, "This caller cannot answer questions."),
  };
}
