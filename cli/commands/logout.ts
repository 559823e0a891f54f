import { existsSync } from "node:fs";
import type { Command } from "commander";
import { apiClient, Refusal, unwrap } from "../client/api.ts";
import { CommandError, EXIT, notFoundError } from "../client/errors.ts";
import { note, print } from "../client/output.ts";
import { examples } from "../client/program.ts";
import { originOf, serviceUrl } from "../client/service.ts";
import { readLogins, type StoredLogin, writeLogins } from "../client/stored-login.ts";
import { keyFileOf } from "../sync/stored-key.ts";

export function declare(command: Command): void {
  command
    .description("Forget a stored key. One that `login` got through the browser is also revoked.")
    .argument("[url]", "the service's address (default: the one in use)")
    .addHelpText("after", examples("logout", "logout https://patchbay.example.com"))
    .action(logOut);
}

async function logOut(address: string | undefined): Promise<void> {
  const url = address === undefined ? serviceUrl() : originOf(address, "The URL");
  const { current, services } = readLogins();
  const { [url]: login, ...others } = services;
  if (login === undefined) {
    const hint = process.env.PATCHBAY_API_KEY ? "To stop using PATCHBAY_API_KEY, unset it." : undefined;
    throw notFoundError(`No login to ${url} is stored.`, hint);
  }
  // Not another stored service: the next command must not go somewhere unexpected.
  writeLogins({ current: current === url ? undefined : current, services: others });
  const isRevoked = await revoke(url, login);
  print(`Logged out of ${url}. ${isRevoked ? "The key is revoked." : "The key stays valid until you revoke it."}`);
  if (login.memberId && existsSync(keyFileOf(url, login.memberId))) {
    note("Synchronized clients have a key of their own. Revoke it under API keys.");
  }
  if (login.keyId && !isRevoked) process.exitCode = EXIT.failed;
}

/** Ends a key that was made for the login. One that the user brought may be in use elsewhere. */
export async function revoke(url: string, { apiKey, keyId }: StoredLogin): Promise<boolean> {
  if (keyId === undefined) return false;
  try {
    await unwrap(apiClient({ url, apiKey }).keys[":id"].$delete({ param: { id: keyId } }));
    return true;
  } catch (error) {
    if (error instanceof Refusal && error.body.code === "invalid_key") return true;
    if (!(error instanceof CommandError)) throw error;
    note(`${error.message} Revoke the key ${apiKey.slice(0, 9)}… in the dashboard, under API keys.`, "yellow");
    return false;
  }
}
