import type { KnownServer } from "../access/index.ts";
import { awaitsLogin, offersTo, usableServers } from "../calls/index.ts";
import { loadCatalog, loadCatalogs } from "../catalog/index.ts";
import { loginLink } from "../credentials/index.ts";
import type { JsonObject } from "../platform/json.ts";
import { product } from "../platform/product.ts";
import { DEFERRED_INSTRUCTIONS, defers } from "./deferred/list.ts";
import type { Endpoint } from "./endpoint.ts";
import { takesSubscriptions } from "./listening/subscribing.ts";

export type Introduction = { serverInfo: JsonObject; capabilities: JsonObject; instructions?: string };

/** What the gateway can carry. Every list can change, if only by a switch in the dashboard. */
const CARRIED = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true },
  completions: {},
  logging: {},
};

/** Made of what servers say of themselves. A record's title and description are for people, and stay out. */
export async function introduce(endpoint: Endpoint): Promise<Introduction> {
  const { runtime, access, only } = endpoint;
  // First, since some clients cut the instructions short.
  const opening = defers(endpoint, await offersTo(runtime.env, access, "tools", only)) ? DEFERRED_INSTRUCTIONS : "";
  const carried = (await takesSubscriptions(endpoint))
    ? { ...CARRIED, resources: { ...CARRIED.resources, subscribe: true } }
    : CARRIED;
  if (only !== undefined) {
    const { overview } = await loadCatalog(runtime.env, only);
    const offered = Object.entries(carried).filter(
      ([name]) => name === "tools" || overview === undefined || overview.capabilities[name] !== undefined,
    );
    return {
      serverInfo: { name: only.name, version: "", ...overview?.serverInfo },
      capabilities: Object.fromEntries(offered),
      instructions: inParagraphs([opening, loginNotice(endpoint, only) ?? overview?.instructions]),
    };
  }

  const catalogs = await loadCatalogs(runtime.env, usableServers(access));
  const sections = catalogs.flatMap(([server, { overview }]) => {
    const instructions = loginNotice(endpoint, server) ?? overview?.instructions;
    return instructions
      ? [`# Server "${server.name}", whose tools start with ${server.name}__\n\n${instructions}`]
      : [];
  });
  return { serverInfo: product, capabilities: carried, instructions: inParagraphs([opening, ...sections]) };
}

function inParagraphs(texts: (string | undefined)[]): string | undefined {
  return texts.filter(Boolean).join("\n\n") || undefined;
}

function loginNotice({ runtime, access }: Endpoint, server: KnownServer): string | undefined {
  if (!awaitsLogin(server)) return undefined;
  return `Its tools appear once the user has logged in to it, at ${loginLink(runtime.env, server.id, access.member.id)}`;
}
