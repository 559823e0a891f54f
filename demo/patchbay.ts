import { stageBuild } from "../cli/launcher/build.ts";
import { claimInstance } from "../cli/launcher/instance.ts";
import { startRuntime } from "../cli/launcher/runtime.ts";

type Place = { port: string; dataDir: string };

/** The shell may hold the settings of a real Patchbay. An empty variable counts as unset. */
const SETTINGS = {
  HOST: "127.0.0.1",
  PUBLIC_URL: "",
  SETUP_TOKEN: "",
  SIGNUP: "",
  ALLOW_PRIVATE_URLS: "",
  RUNNER_URL: "",
  CREDENTIAL_PREFIX: "",
  RATE_LIMIT_PER_MINUTE: "",
  APPROVAL_WAIT_SECONDS: "",
  HEALTH_INTERVAL_SECONDS: "5",
};

/** What `npm start` starts, on loopback and with frequent health checks. */
export async function startPatchbay(
  { port, dataDir }: Place,
  cleanUp: AsyncDisposableStack,
  stopping: AbortSignal,
): Promise<{ url: string; setupToken: string }> {
  Object.assign(process.env, SETTINGS, { PORT: port, DATA_DIR: dataDir });
  const { settings, secrets, runnerUrl } = await claimInstance(cleanUp);
  const build = await stageBuild(dataDir, stopping);
  // Without the shell's credentials, and without synchronization, whose entries in a client would outlive the demo.
  cleanUp.use(await startRuntime({ settings: { ...settings, credentials: {} }, secrets, runnerUrl }, build, settings));
  return { url: settings.publicUrl, setupToken: secrets.SETUP_TOKEN };
}
