import { basename, dirname, join } from "node:path";
import type { Miniflare } from "miniflare";
import type { Build } from "../launcher/build.ts";
import { declaredOptions } from "../launcher/declared.ts";
import { migrate } from "../launcher/migrate.ts";
import { openMiniflare } from "../launcher/miniflare.ts";
import { modulesOf } from "../launcher/modules.ts";
import { migrationsFolder } from "../launcher/paths.ts";

const PUT_OFF_MS = 5000;

/**
 * Starts as much of the Worker as re-sealing takes: the database and the vaults, with no cron and no alarm. Whatever
 * those began would be cut off a moment later, and a token that is renewed but not stored ends its login.
 */
export async function startResealer(dataDir: string, build: Build, sealingKeys: string): Promise<Miniflare> {
  const declared = declaredOptions(build);
  await migrate(dataDir, migrationsFolder, declared);

  const contents = `
    import { Resealer, TokenVault as Vault } from ${JSON.stringify(`./${basename(build.script)}`)};
    export default Resealer;
    export class TokenVault extends Vault {
      alarm() {
        return this.ctx.storage.setAlarm(Date.now() + ${PUT_OFF_MS});
      }
    }`;
  const { name, compatibilityDate, compatibilityFlags, d1Databases, durableObjects } = declared;
  const modulesRoot = dirname(build.script);
  return openMiniflare(dataDir, {
    name,
    compatibilityDate,
    compatibilityFlags,
    d1Databases,
    durableObjects: { TOKEN_VAULT: durableObjects?.TOKEN_VAULT ?? "" },
    bindings: { SEALING_KEYS: sealingKeys },
    modulesRoot,
    modules: [{ type: "ESModule", path: join(modulesRoot, "resealer.js"), contents }, ...modulesOf(build.script)],
  });
}
