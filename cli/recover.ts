import { z } from "zod";
import { RECOVERY_MINUTES, resetUrl, signRecoveryToken } from "../workers/lifecycle/recovery-token.ts";
import { LaunchError, report } from "./launcher/errors.ts";
import { loadSecrets, requireInstallation } from "./launcher/secrets.ts";
import { readSettings } from "./launcher/settings.ts";

const USAGE = "Name the account by its e-mail address: npm run recover -- ann@example.com";

/** Reads the file alone and takes no lock, so it makes no difference whether Patchbay is running. */
function localSecret(dataDir: string): string {
  requireInstallation(dataDir);
  return loadSecrets(dataDir).AUTH_SECRET;
}

function remoteSecret({ AUTH_SECRET, PUBLIC_URL }: NodeJS.ProcessEnv): string {
  if (AUTH_SECRET && PUBLIC_URL) return AUTH_SECRET;
  throw new LaunchError("With --remote, set AUTH_SECRET and PUBLIC_URL to the deployment's values.");
}

async function recover(words: string[]): Promise<void> {
  const [address, ...extra] = words.filter((word) => word !== "--remote");
  const email = z.email().safeParse(address?.trim().toLowerCase()).data;
  if (email === undefined || extra.length > 0) throw new LaunchError(USAGE);

  const { dataDir, publicUrl } = readSettings(process.env);
  const secret = words.includes("--remote") ? remoteSecret(process.env) : localSecret(dataDir);
  const token = await signRecoveryToken(secret, { email, issuedAt: new Date() });
  console.log(`Open this link while Patchbay is running, to set a new password for ${email}.`);
  console.log(`It works once, within ${RECOVERY_MINUTES} minutes.\n\n  ${resetUrl(publicUrl, token)}\n`);
}

try {
  await recover(process.argv.slice(2));
} catch (error) {
  report(error);
  process.exitCode = 1;
}
