import ipaddr from "ipaddr.js";
import type { Env } from "./env.ts";
import { ownOrigins } from "./origin.ts";
import type { Destination } from "./outbound.ts";

type Settings = Pick<Env, "PUBLIC_URL" | "ALLOW_PRIVATE_URLS">;

const PRIVATE_SUFFIX = /\.(?:localhost|local|localdomain|internal|lan|home\.arpa)$/;
const LIFT_HINT = "The operator can allow it for their own organization with ALLOW_PRIVATE_URLS.";

/** Whether `ALLOW_PRIVATE_URLS` lifts the guard for this URL. It never does outside the operator's organization. */
export function allowsPrivate(settings: Settings, inOperatorOrganization: boolean, url: URL): boolean {
  const setting = settings.ALLOW_PRIVATE_URLS?.trim().toLowerCase() ?? "false";
  if (!inOperatorOrganization || setting === "false") return false;
  return setting === "true" || setting.split(",").some((host) => [url.hostname, url.host].includes(host.trim()));
}

/**
 * Why Patchbay must not connect to a URL, or undefined if it may. This judges the text alone: a public name that
 * resolves to a private address is stopped by the network that `outboundFetch` uses.
 */
export function urlProblem(settings: Settings, inOperatorOrganization: boolean, text: string): string | undefined {
  const url = URL.parse(text);
  if (url === null || !["https:", "http:"].includes(url.protocol)) {
    return "must be a full URL, such as https://mcp.example.com/mcp.";
  }
  if (url.username !== "" || url.password !== "") {
    return "must not hold a user name or password. Enter those as an API key or a header, which are kept secret.";
  }
  if (ownOrigins(settings).includes(url.origin)) return "is Patchbay's own address.";
  if (allowsPrivate(settings, inOperatorOrganization, url)) return undefined;

  const host = url.hostname.replace(/^\[|\]$|(?<!\.)\.+$/g, "");
  const isAddress = ipaddr.isValid(host);
  const isPrivate = isAddress
    ? ipaddr.process(host).range() !== "unicast"
    : !host.includes(".") || PRIVATE_SUFFIX.test(host);
  if (isPrivate) return `is a private address. ${LIFT_HINT}`;
  if (url.protocol !== "https:") return `must start with https://. ${LIFT_HINT}`;
  return isAddress ? "must name a host, not an IP address." : undefined;
}

/** The way from a user's URL to `outboundFetch`. `refuse` makes the error, from the end of a sentence about the URL. */
export function guardUrl(
  settings: Settings,
  inOperatorOrganization: boolean,
  url: string,
  refuse: (problem: string) => Error,
): Destination {
  const problem = urlProblem(settings, inOperatorOrganization, url);
  if (problem !== undefined) throw refuse(problem);
  return { url, allowPrivate: allowsPrivate(settings, inOperatorOrganization, new URL(url)) };
}
