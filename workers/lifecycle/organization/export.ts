import { type Member, requireRank } from "../../accounts/index.ts";
import type { Env } from "../../platform/env.ts";
import { features } from "../features.ts";
import type { OrganizationExport } from "../schemas.ts";

export async function exportOrganization(env: Env, actor: Member): Promise<OrganizationExport> {
  requireRank(actor, "owner", "export the organization");
  const sections: unknown[] = [];
  // In turn, since a section may read with several connections.
  for (const feature of features) sections.push(await feature.export?.(env, actor));
  const head = { format: "patchbay-organization", version: 1, exportedAt: new Date().toISOString() } as const;
  return Object.assign(head, ...sections);
}

/** Made of ASCII letters and digits alone, so that any name can stand in a header. */
export function exportFileName({ organization, exportedAt }: OrganizationExport): string {
  const words = organization.name.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return `${["patchbay", ...words, exportedAt.slice(0, 10)].join("-")}.json`;
}
