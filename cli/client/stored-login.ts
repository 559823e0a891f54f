import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { asObject } from "../../workers/platform/json.ts";
import { codeOf } from "../launcher/errors.ts";
import { CommandError } from "./errors.ts";
import { writePrivate } from "./private-file.ts";

export type StoredLogin = {
  apiKey: string;
  /** There if the key was made for this login, which `logout` then revokes. */
  keyId?: string;
  /** Unknown for a key that opens only the MCP endpoints. */
  memberId?: string;
};
/** Each login is stored under its service's origin. `current` is the one last logged in to. */
type Logins = { current?: string; services: Record<string, StoredLogin> };

export function configDir(): string {
  const { PATCHBAY_CONFIG_DIR: own, XDG_CONFIG_HOME: shared } = process.env;
  return resolve(own || join(shared || join(homedir(), ".config"), "patchbay"));
}

export function loginsFile(): string {
  return join(configDir(), "logins.json");
}

export function readLogins(): Logins {
  try {
    const { current, services } = asObject(JSON.parse(readFileSync(loginsFile(), "utf8")));
    const usable = Object.entries(asObject(services)).filter(([, login]) => typeof asObject(login).apiKey === "string");
    return {
      current: typeof current === "string" ? current : undefined,
      services: Object.fromEntries(usable) as Logins["services"],
    };
  } catch (error) {
    if (codeOf(error) === "ENOENT") return { services: {} };
    throw new CommandError(`${loginsFile()} cannot be read (${codeOf(error) ?? "it is not JSON"}).`, {
      hint: "Repair or delete it, and run `patchbay login`.",
    });
  }
}

export function writeLogins(logins: Logins): void {
  writePrivate(loginsFile(), `${JSON.stringify(logins, null, 2)}\n`);
}
