import type { Command } from "commander";
import { z } from "zod";
import { RECOVERY_MINUTES, resetUrl, signRecoveryToken } from "../../workers/lifecycle/passwords/recovery-token.ts";
import { usageError } from "../client/errors.ts";
import { print } from "../client/output.ts";
import { examples } from "../client/program.ts";
import { loadSecrets, requireInstallation } from "../launcher/secrets.ts";
import { readSettings } from "../launcher/settings.ts";

/** Reads the file alone and takes no lock, so it makes no difference whether Patchbay is running. */
function localSecret(dataDir: string): string {
  requireInstallation(dataDir);
  return loadSecrets(dataDir).AUTH_SECRET;
}

function remoteSecret({ AUTH_SECRET, PUBLIC_URL }: NodeJS.ProcessEnv): string {
  if (AUTH_SECRET && PUBLIC_URL) return AUTH_SECRET;
  throw usageError("With --remote, set AUTH_SECRET and PUBLIC_URL to the deployment's values.");
}

async function recover(address: string, { remote }: { remote?: boolean }): Promise<void> {
  const email = z.email().safeParse(address.trim().toLowerCase()).data;
  if (email === undefined) throw usageError("Name the account by its e-mail address, such as ann@example.com.");

  const { dataDir, publicUrl } = readSettings(process.env);
  const secret = remote ? remoteSecret(process.env) : localSecret(dataDir);
  const token = await signRecoveryToken(secret, { email, issuedAt: new Date() });
  print(`Open this link while Patchbay is running, to set a new password for ${email}.`);
  print(`It works once, within ${RECOVERY_MINUTES} minutes.\n\n  ${resetUrl(publicUrl, token)}\n`);
}

export function declare(command: Command): void {
  command
    .argument("<email>", "the account's address")
    .option("--remote", "for a deployment, whose AUTH_SECRET and PUBLIC_URL are in the environment")
    .addHelpText("after", examples("recover ann@example.com"))
    .action(recover);
}
