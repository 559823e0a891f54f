import { announce } from "./launcher/announce.ts";
import { stageBuild } from "./launcher/build.ts";
import { claimInstance } from "./launcher/instance.ts";
import { runUntilStopped } from "./launcher/lifetime.ts";
import { startRuntime } from "./launcher/runtime.ts";

await runUntilStopped(async (cleanUp, stopping) => {
  const instance = await claimInstance(cleanUp);
  const build = await stageBuild(instance.settings.dataDir, stopping);
  const runtime = cleanUp.use(await startRuntime(instance, build, instance.settings));
  await announce(instance, runtime);
});
