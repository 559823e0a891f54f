import { dirname } from "node:path";
import type { Folder } from "./sandbox.ts";

/** Where the machine keeps the certificates that it trusts. Behind a company's proxy nothing connects without them. */
const TRUST = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO"];
const PROXIES = ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"];
const REGISTRIES = ["npm_config_registry", "NPM_CONFIG_REGISTRY", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL"];

/** What the launcher hands to a runner of its own, besides `RUNNER_` settings. */
export const INHERITED = [
  "PATH",
  "HOME",
  "npm_execpath",
  "PYENV_ROOT",
  "PYENV_VERSION",
  ...TRUST,
  ...PROXIES,
  ...REGISTRIES,
];

export function ownVariables(names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}

/** All that a server's process gets besides what its record declares. */
export function baseEnvironment(home: string, path: string[]): Record<string, string> {
  return {
    PATH: path.join(":"),
    HOME: home,
    USER: "patchbay",
    LANG: "C.UTF-8",
    // Both would otherwise hold back or pollute standard output.
    PYTHONUNBUFFERED: "1",
    DOTENV_CONFIG_QUIET: "true",
    ...ownVariables(TRUST),
  };
}

/** For fetching packages and repositories. */
export function fetchEnvironment(): Record<string, string> {
  const own = ownVariables([...TRUST, ...PROXIES, ...REGISTRIES]);
  const index = own.UV_DEFAULT_INDEX ?? own.UV_INDEX_URL ?? own.PIP_INDEX_URL;
  return { ...own, ...(index && { UV_DEFAULT_INDEX: index }) };
}

export function trustFolders(): Folder[] {
  return Object.values(ownVariables(TRUST))
    .filter((path) => path.startsWith("/") && dirname(path) !== "/etc/ssl/certs")
    .map((path) => ({ path, writable: false }));
}
