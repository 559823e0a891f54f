import { CommandError, EXIT, usageError } from "./errors.ts";
import { readLogins } from "./stored-login.ts";

/** `url` is an origin, with no slash at its end. */
export type Service = { url: string; apiKey: string };

const LOCAL_URL = "http://127.0.0.1:8787";

/** Any address of a Patchbay will do, such as a dashboard page's or its `/mcp`. */
export function originOf(address: string, source: string): string {
  const url = URL.parse(address);
  if (url && /^https?:$/.test(url.protocol) && url.username === "" && url.password === "") return url.origin;
  throw usageError(`${source} must be an address such as https://patchbay.example.com, with no password in it.`);
}

export function serviceUrl(): string {
  const { PATCHBAY_URL: address } = process.env;
  return address ? originOf(address, "PATCHBAY_URL") : (readLogins().current ?? LOCAL_URL);
}

export function checkedKey(given: string, source: string): string {
  if (/^pb_[\w-]+$/.test(given.trim())) return given.trim();
  throw new CommandError(`${source} is not a Patchbay API key, which is one word that starts with pb_.`, {
    exitCode: EXIT.refused,
    hint: "Create one in the dashboard under API keys, or run `patchbay login`.",
  });
}

/** The service that commands talk to. A stored key goes only to the address that it was stored for. */
export function currentService(url: string = serviceUrl()): Service {
  const { PATCHBAY_API_KEY: given } = process.env;
  const apiKey = given ? checkedKey(given, "PATCHBAY_API_KEY") : readLogins().services[url]?.apiKey;
  if (apiKey !== undefined) return { url, apiKey };
  throw new CommandError(`You are not logged in to ${url}.`, {
    exitCode: EXIT.refused,
    hint: `Run \`patchbay login ${url}\`, or set PATCHBAY_URL and PATCHBAY_API_KEY.`,
  });
}
