import { z } from "zod";
import type { RunnerChoice } from "./options.ts";
import { type Wrangler, WranglerError } from "./wrangler.ts";

/** What the account has now. It is the only record of earlier runs, so any checkout can upgrade. */
export type Deployed = { secretNames: string[]; url?: string; runner?: RunnerChoice };

const Deployment = z.object({ versions: z.tuple([z.object({ version_id: z.string() })], z.unknown()) });
const Version = z.object({
  resources: z.object({
    bindings: z.array(z.object({ name: z.string(), text: z.string().nullish() })),
    script_runtime: z.object({ containers: z.array(z.unknown()).nullish() }),
  }),
});

export async function readDeployed(wrangler: Wrangler, name: string): Promise<Deployed> {
  const secrets = await wrangler.ask(["secret", "list"], z.array(z.object({ name: z.string() }))).catch((error) => {
    // Only this answer means that there are none. After any other error, new secrets could replace those in use.
    if (error instanceof WranglerError && error.message.includes(`Worker "${name}" not found.`)) return undefined;
    throw error;
  });
  if (secrets === undefined) return { secretNames: [] };

  const { versions } = await wrangler.ask(["deployments", "status", "--json"], Deployment);
  const { resources } = await wrangler.ask(["versions", "view", versions[0].version_id, "--json"], Version);
  const vars = new Map(resources.bindings.map((binding) => [binding.name, binding.text]));
  return {
    secretNames: secrets.map((secret) => secret.name),
    url: vars.get("PUBLIC_URL") || undefined,
    runner: runnerOf(vars.get("RUNNER_URL"), Boolean(resources.script_runtime.containers?.length)),
  };
}

function runnerOf(url: string | null | undefined, hasContainer: boolean): RunnerChoice | undefined {
  if (url) return { kind: "elsewhere", url };
  if (hasContainer) return { kind: "container" };
  // Every upload from here has the variable. A Worker that `wrangler secret put` made has chosen nothing yet.
  return url === undefined ? undefined : { kind: "none" };
}
