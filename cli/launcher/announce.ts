import { LaunchError } from "./errors.ts";
import type { Instance } from "./instance.ts";
import type { Runtime } from "./runtime.ts";

async function needsSetup({ origin }: Runtime): Promise<boolean> {
  const response = await fetch(`${origin}/api/setup`);
  if (!response.ok) throw new LaunchError(`The Worker started, but GET /api/setup answered ${response.status}.`);
  return ((await response.json()) as { required: boolean }).required;
}

export function setupLink(publicUrl: string, token: string): string {
  return `${publicUrl}/setup?token=${encodeURIComponent(token)}`;
}

/** Says where Patchbay is. The setup link holds a secret, so it is printed only while it is of use. */
export async function announce({ settings, secrets }: Instance, runtime: Runtime): Promise<void> {
  const lines = [`Patchbay is running at ${settings.publicUrl}`];
  if (await needsSetup(runtime)) {
    const link = setupLink(settings.publicUrl, secrets.SETUP_TOKEN);
    lines.push("", "Open this link to create the first account:", `  ${link}`, "");
  }
  console.log(lines.join("\n"));
}
