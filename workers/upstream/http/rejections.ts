import { readChallenge } from "../../credentials/index.ts";
import { mediaType, readText } from "../../platform/body.ts";
import { wordsInErrorBody } from "../../platform/error-body.ts";
import { tryParseJson } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import { fullStop } from "../../platform/quoting.ts";
import type { Connection } from "../connection.ts";
import { needsLogin, notMcp, UpstreamFailure } from "../failures.ts";
import { quote } from "../masking.ts";
import { ErrorCode, type Reply, type RequestId, readMessage } from "../protocol.ts";

/** How servers that answer 400, where the protocol says 404, word a session or an era that they no longer know. */
const NOT_IN_SESSION =
  /no (?:valid |active )?session|(?:invalid|unknown|expired|missing) session|session(?: id)? (?:\S+ )?(?:not found|(?:has |is )?(?:expired|invalid|required))|session-id header is required|server not initialized|unsupported protocol version/i;

/** The codes with which SDKs' transports turn a request away before any handler sees it. */
const TRANSPORT_CODES: number[] = [-32000, -32001, ErrorCode.invalidRequest];

/**
 * Judges an answer whose status is not 2xx. Returns the JSON-RPC error that it carries, or throws the failure that it
 * stands for. `session_lost` is the one failure after which a request may be sent again.
 */
export async function readRejection(
  connection: Connection,
  response: Response,
  sent: { id?: RequestId; inSession: boolean },
): Promise<Reply> {
  const { status } = response;
  const text = (await readText(response, limits.definitionBytes).catch(() => "")) ?? "";
  const message = readMessage(tryParseJson(text));
  const reply = message?.kind === "response" && message.reply.error ? message.reply : undefined;
  const words = reply?.error.message ?? (mediaType(response) === "text/html" ? "" : text);
  const said = wordsInErrorBody(words) ?? words;
  const answered = fullStop(`answered HTTP ${status}${said.trim() ? ` with ${quote(connection, said)}` : ""}`);

  if (status === 401 || status === 403) throw authorizationFailure(connection, response, answered);
  // A tool may have something of its own that it cannot find, even a session, and then it has run.
  const isAddressed = reply !== undefined && message?.kind === "response" && message.id === sent.id;
  const isFromHandler =
    isAddressed && !(TRANSPORT_CODES.includes(reply.error.code) && /session|initialized|version/i.test(words));
  const saysLost = (status === 404 && sent.inSession) || (status === 400 && NOT_IN_SESSION.test(words.slice(0, 500)));
  if (saysLost && !isFromHandler) {
    throw new UpstreamFailure("session_lost", `The server does not keep the session that it opened: it ${answered}`);
  }
  if (reply && (status < 500 || isAddressed)) return reply;
  if (status >= 500) throw new UpstreamFailure("server_error", `The server ${answered} Check its logs.`, true);
  if ([408, 413, 429].includes(status)) throw new UpstreamFailure("server_error", `The server ${answered}`);
  throw notMcp(`it ${answered}`);
}

function authorizationFailure({ headers, login }: Connection, response: Response, answered: string): UpstreamFailure {
  if (login !== undefined) {
    const refusal = `It refused your ${login.isOAuth ? "login" : "personal API key"}: it ${answered}`;
    return response.status === 401 ? needsLogin(refusal) : new UpstreamFailure("login_refused", refusal);
  }
  const offersOAuth = readChallenge(response.headers).metadataUrl !== undefined;
  if (Object.keys(headers).some((name) => /auth|key|token|secret/.test(name))) {
    const remedy = offersOAuth ? "Enter a valid key; it may accept only OAuth logins." : "Enter a valid key.";
    return new UpstreamFailure("key_refused", `The server refused the API key: it ${answered} ${remedy}`);
  }
  if (offersOAuth) {
    const remedy = 'Switch its authentication to OAuth ("oauth2"), and each member logs in as themselves.';
    return new UpstreamFailure("needs_oauth", `The server needs an OAuth login. ${remedy}`);
  }
  return new UpstreamFailure("needs_key", `The server needs credentials: it ${answered} Enter its API key.`);
}
