type Essentials = { PUBLIC_URL?: string; AUTH_SECRET?: string; SEALING_KEYS?: string };

const SHORTEST_SECRET = 32;
/** Random text has more, even in hex. This catches a placeholder, and no check could catch every poor choice. */
const FEWEST_DISTINCT = 8;
const SEALING_KEY = /^[\w-]{43}=?$/;

/** A sentence for each setting that Patchbay cannot serve without, if it is missing or unfit. None quotes a value. */
export function settingFaults(settings: Essentials): string[] {
  return [...secretFaults(settings), ...faultOf("PUBLIC_URL", settings.PUBLIC_URL, originFault)];
}

export function secretFaults({ AUTH_SECRET, SEALING_KEYS }: Essentials): string[] {
  return [...faultOf("AUTH_SECRET", AUTH_SECRET, weakness), ...faultOf("SEALING_KEYS", SEALING_KEYS, keyringFault)];
}

function faultOf(name: string, value: string | undefined, judge: (value: string) => string | undefined): string[] {
  const fault = value ? judge(String(value)) : "is not set";
  return fault === undefined ? [] : [`${name} ${fault}.`];
}

function weakness(secret: string): string | undefined {
  if (secret.length < SHORTEST_SECRET) return `is too weak: it must have at least ${SHORTEST_SECRET} characters`;
  return new Set(secret).size < FEWEST_DISTINCT ? "is too weak: it must be random" : undefined;
}

/** Only the first key seals. A weak one may follow it, so that it can be rotated out. */
function keyringFault(keyring: string): string | undefined {
  const keys = keyring.split(",").map((key) => key.trim());
  if (!keys.every((key) => SEALING_KEY.test(key))) return "must be comma-separated keys of 32 bytes in base64url";
  return weakness(keys[0] ?? "");
}

function originFault(url: string): string | undefined {
  const isOrigin = /^https?:/.test(url) && URL.parse(url)?.origin === url;
  return isOrigin ? undefined : "must be an http or https address in lower case, with no path or trailing slash";
}
