// How the catalog describes a preset, and shorthands for the usual parts.
import type { Preset, PresetField, PresetMethod } from "./schemas.ts";

export type Connection =
  | { type: "http"; url: string }
  | { type: "stdio"; command: string; args: string[]; env?: Record<string, string>; files?: Record<string, string> };

type OAuthDefaults = {
  authorizationUrl?: string;
  tokenUrl?: string;
  scopes?: string[];
  authorizationParams?: Record<string, string>;
};

export type Method = Pick<PresetMethod, "id" | "label" | "kind" | "steps" | "fields"> & {
  /** Both in place of the preset's. */
  connection?: Connection;
  writable?: Connection;
  headers?: Record<string, string>;
  oauth?: OAuthDefaults;
};

export type Definition = Pick<Preset, "name" | "title" | "description" | "category" | "docsUrl" | "caveat"> & {
  connection: Connection;
  /** In place of `connection`, which is then read-only, once writes are allowed. */
  writable?: Connection;
  /** The paths of the record's mounts follow the arguments. */
  needsMounts?: boolean;
  methods: [Method, ...Method[]];
  /** Other names for the fields' keys, chiefly Allen's. Null stands for a key that is no longer needed. */
  aliases?: Record<string, string | null>;
};

export type Key = Omit<PresetField, "place">;

export function remote(url: string): Connection {
  return { type: "http", url };
}

export function npx(pinned: string, ...args: string[]): Connection & { type: "stdio" } {
  return { type: "stdio", command: "npx", args: ["-y", pinned, ...args] };
}

export function uvx(pinned: string, ...args: string[]): Connection & { type: "stdio" } {
  return { type: "stdio", command: "uvx", args: [pinned, ...args] };
}

export function reference(key: string): string {
  return `\${${key}}`;
}

export function secret(key: string, label: string, hint: string, example?: string): Key {
  return { key, label, hint, example, secret: true };
}

export function setting(key: string, label: string, hint: string, example: string): Key {
  return { key, label, hint, example, secret: false };
}

export const ANONYMOUS: Method = { id: "none", label: "No login", kind: "none", steps: [], fields: [] };

export const OAUTH: Method = { id: "oauth", label: "Each member logs in", kind: "oauth", steps: [], fields: [] };

export function oauthApp(steps: string[], oauth?: OAuthDefaults): Method {
  const fields: PresetField[] = [
    { key: "clientId", label: "Client ID", hint: "Of the app that you registered.", secret: false, place: "auth" },
    { key: "clientSecret", label: "Client secret", hint: "Of the same app.", secret: true, place: "auth" },
  ];
  return { id: "oauth-app", label: "Each member logs in, through your app", kind: "oauthApp", steps, fields, oauth };
}

/** `common` are the keys that stay the same for every member, such as a site's address. */
export function personalKey(steps: string[], keys: Key[], common: Key[] = []): Method {
  const fields = [...placed(common, "credentials"), ...placed(keys, "login")];
  return { id: "personal-key", label: "Each member enters a key", kind: "personalKey", steps, fields };
}

export function sharedKey(steps: string[], keys: Key[]): Method {
  const fields = placed(keys, "credentials");
  return { id: "shared-key", label: "One key for everyone", kind: "sharedKey", steps, fields };
}

/** A key that a remote server takes in `Authorization`: each member's own, or one for everyone. */
export function headerKeys(steps: string[], key: Key, scheme = "Bearer"): [personal: Method, shared: Method] {
  const headers = { Authorization: `${scheme} ${reference(key.key)}` };
  return [
    { ...personalKey(steps, [key]), headers },
    { ...sharedKey(steps, [key]), headers },
  ];
}

/** Keys that a package takes in its environment: each member's own, or the same for everyone. */
export function packageKeys(steps: string[], keys: Key[], connection?: Connection): [personal: Method, shared: Method] {
  return [
    { ...personalKey(steps, keys), connection },
    { ...sharedKey(steps, keys), connection },
  ];
}

function placed(keys: Key[], place: PresetField["place"]): PresetField[] {
  return keys.map((key) => ({ ...key, place }));
}
