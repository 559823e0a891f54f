// npm runs this before it packs, also for an install from git, and after every install in a checkout.
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = join(dirname(fileURLToPath(import.meta.url)), "..");
const { npm_command: command, npm_config_local_prefix: project } = process.env;

// npm would link its temporary clone into the global folder, and then write over it from two sides.
if (
  process.env._PACOTE_NO_PREPARE_ &&
  process.env.npm_config_global === "true" &&
  !process.env.npm_config_install_links
) {
  console.error("patchbay: To install globally from git, add --install-links.");
  process.exit(1);
}

// A checkout builds when it starts, so its own installs have nothing to do here.
if (command === "pack" || project !== root) {
  // What the outer npm was told about its own work must not steer the install of the build's tools.
  const env = { ...process.env, npm_config_global: "false", npm_config_dry_run: "false", npm_config_prefix: root };
  // Standard output is left to `npm pack`, whose caller may read it.
  const { status } = spawnSync("npm", ["run", "-s", "build", "--", "--package"], { cwd: root, env, stdio: [0, 2, 2] });
  process.exitCode = status ?? 1;
}
