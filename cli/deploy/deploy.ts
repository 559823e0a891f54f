import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setupLink } from "../launcher/announce.ts";
import { stageBuild } from "../launcher/build.ts";
import { LaunchError } from "../launcher/errors.ts";
import { STOP_SIGNALS } from "../launcher/lifetime.ts";
import { type Plan, writeConfig } from "./config.ts";
import { prepareDatabase } from "./database.ts";
import { readDeployed } from "./deployed.ts";
import { isOnWorkersDev, type Options } from "./options.ts";
import { settleSecrets } from "./secrets.ts";
import { upload } from "./upload.ts";
import { Wrangler } from "./wrangler.ts";

const RUNNERS = { container: "a Container for each organization", none: "no runner", elsewhere: "a runner elsewhere" };

/** Each step looks at what is there before it acts, so a run that failed is finished by the next. */
export async function deploy(options: Options): Promise<void> {
  const { name, vars } = options;
  const folder = temporaryFolder();
  const config = join(folder, "wrangler.toml");
  const wrangler = new Wrangler(config);
  const build = await stageBuild(folder);
  const plan: Plan = { name, vars, build, url: options.url, runner: options.runner ?? { kind: "container" } };
  writeConfig(config, plan);
  if (options.dryRun) {
    await rehearse(wrangler, plan);
    return console.log("The dry run passed. The account was neither read nor changed.");
  }

  step("Reading the account");
  const deployed = await readDeployed(wrangler, name);
  plan.url ??= deployed.url;
  plan.runner = options.runner ?? deployed.runner ?? plan.runner;
  writeConfig(config, plan);
  // The image is the likeliest thing to fail, and nothing has been changed yet.
  if (plan.runner.kind === "container") await rehearse(wrangler, plan);

  step("Preparing the database");
  const { isSetUp } = await prepareDatabase(wrangler, name);
  const { missing, setupToken } = await settleSecrets(options, deployed.secretNames, isSetUp);

  step(`Deploying ${name}, with ${RUNNERS[plan.runner.kind]}`);
  const address = await upload(wrangler, folder, missing);
  const url = plan.url === undefined || isOnWorkersDev(plan.url) ? address : plan.url;
  if (url === undefined) throw new LaunchError("The Worker has no workers.dev address. Give it one with --url.");
  if (url !== plan.url) {
    step(`Setting PUBLIC_URL to ${url}`);
    writeConfig(config, { ...plan, url });
    await upload(wrangler, folder, {});
  }

  step(`Patchbay is deployed at ${url}`);
  if (!isSetUp) console.log(invitation(url, name, setupToken));
}

async function rehearse(wrangler: Wrangler, { name, runner }: Plan): Promise<void> {
  step(`Checking ${name}, with ${RUNNERS[runner.kind]}`);
  await wrangler.run(["deploy", "--dry-run"]).catch(() => {
    const hint = runner.kind === "container" ? " Without Docker, use --no-container or --runner-url." : "";
    throw new LaunchError(`The check failed, and nothing was changed.${hint}`);
  });
}

function invitation(url: string, name: string, token: string | undefined): string {
  const patience = "A new address can take a few minutes to answer.";
  if (token) return `Open this link to create the first account. ${patience}\n  ${setupLink(url, token)}`;
  return `It has no account yet. Open ${url}/setup?token= followed by the SETUP_TOKEN that you kept.
If that is lost, set another: npx wrangler secret put SETUP_TOKEN --name ${name}`;
}

/** It holds secrets for a while, so it goes however the process ends. */
function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "patchbay-deploy-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of STOP_SIGNALS) process.on(signal, () => process.exit(1));
  return folder;
}

function step(title: string): void {
  console.log(`\n== ${title}`);
}
