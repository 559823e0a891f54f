import { isIPv6 } from "node:net";
import ipaddr from "ipaddr.js";

export type Address = { host: string; port: number };

/** A URL writes an IPv6 address in brackets; sockets and resolvers take it bare. */
export function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, "$1");
}

/** A host as it is written before a port. */
export function bracketed(host: string): string {
  return isIPv6(host) ? `[${host}]` : host;
}

/** Where this machine reaches a socket that listens on the address. */
export function httpOrigin({ host, port }: Address): string {
  const wildcards: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };
  return `http://${bracketed(wildcards[host] ?? host)}:${port}`;
}

function rangeOf(host: string): string | undefined {
  const address = withoutBrackets(host);
  return ipaddr.isValid(address) ? ipaddr.process(address).range() : undefined;
}

export function isLoopback(host: string): boolean {
  return host.toLowerCase() === "localhost" || rangeOf(host) === "loopback";
}

export function isPublicAddress(address: string): boolean {
  return rangeOf(address) === "unicast";
}
