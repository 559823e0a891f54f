import type { Member } from "../../accounts/index.ts";
import { bareKey, newLogin, sealPersonalKey } from "../../credentials/index.ts";
import type { Env, Runtime } from "../../platform/env.ts";
import { ApiError, invalidField } from "../../platform/errors.ts";
import { Secret } from "../../servers/schemas.ts";
import type { ServerRow } from "../../servers/tables.ts";
import { capture, connectionTo, inspect } from "../../upstream/index.ts";
import type { PersonalKey } from "../schemas.ts";
import { serverToLogInTo, storeLogin } from "./log-in.ts";

/** A key that a remote server refuses is not stored, so a typing error never replaces one that works. */
export async function enterPersonalKey(
  runtime: Runtime,
  member: Member,
  id: string,
  input: PersonalKey,
): Promise<void> {
  const { env } = runtime;
  const { server, ...credentials } = await serverToLogInTo(env, member, id);
  if (server.authType !== "personalKey") {
    throw new ApiError(400, "no_personal_keys", "The server takes OAuth logins, not keys.");
  }
  const login = newLogin(member, id);
  login.sealedKey = await sealPersonalKey(env, login, textToSeal(env, server, input));

  const connecting = connectionTo(env, server, { ...credentials, login }, member.inOperatorOrganization);
  // A process has no way to say that it is the key that it refuses.
  const trial =
    server.enabled && server.type !== "stdio"
      ? await capture(connecting.then((connection) => inspect(runtime, connection)))
      : await capture(connecting);
  if ("failure" in trial && ["needs_login", "login_refused"].includes(trial.failure.code)) {
    const field = input.apiKey === undefined ? "credentials" : "apiKey";
    throw invalidField(field, `was not accepted by the server. ${trial.failure.message}`);
  }
  await storeLogin(runtime, member, server, login, []);
}

/** The bare key or, for a record that names personal keys, their values as JSON pairs. */
function textToSeal(env: Env, server: ServerRow, { apiKey, credentials = {} }: PersonalKey): string {
  const { personalKeys, argKeys } = server.keys;
  const given = new Map(
    Object.entries(credentials).map(([name, value]) => [
      personalKeys.includes(name) ? name : bareKey(env, name),
      value,
    ]),
  );
  const unknown = [...given.keys()].find((key) => !personalKeys.includes(key));
  if (unknown !== undefined) throw invalidField(`credentials.${unknown}`, "is not one of the server's personalKeys.");
  if (personalKeys.length === 0) {
    if (apiKey === undefined) throw invalidField("apiKey", "is required.");
    return apiKey;
  }

  const pairs = personalKeys.map((key) => {
    const field = `credentials.${key}`;
    const value = given.get(key) || (personalKeys.length === 1 ? apiKey : undefined);
    if (!value) throw invalidField(field, "is required.");
    // Only admins decide how a process is started.
    if (argKeys.includes(key) && value.startsWith("-")) throw invalidField(field, "must not start with a dash.");
    const problem = server.type === "stdio" ? undefined : Secret.safeParse(value).error?.issues[0];
    if (problem) throw invalidField(field, problem.message);
    return [key, value];
  });
  return JSON.stringify(pairs);
}
