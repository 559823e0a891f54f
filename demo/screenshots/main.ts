import { join } from "node:path";
import { chromium } from "playwright-core";
import { LaunchError } from "../../cli/launcher/errors.ts";
import { runUntilStopped } from "../../cli/launcher/lifetime.ts";
import { root } from "../../cli/launcher/paths.ts";
import { freePort } from "../../cli/launcher/ports.ts";
import { findBrowser } from "../../tests/browser/find-browser.ts";
import { startDemo } from "../demo.ts";
import { cameraFor, WINDOW } from "./camera.ts";
import { tour } from "./tour.ts";

await runUntilStopped(async (cleanUp, stopping) => {
  const executablePath = findBrowser();
  if (!executablePath) throw new LaunchError("No Chromium or Chrome was found. Install one, or set CHROME_PATH.");

  const demo = await startDemo(process.env.PORT || String(await freePort()), cleanUp, stopping);
  // Hinting spaces the letters unevenly.
  const args = ["--font-render-hinting=none"];
  const browser = cleanUp.use(await chromium.launch({ executablePath, args, handleSIGINT: false }));
  const page = await browser.newPage({
    viewport: WINDOW,
    deviceScaleFactor: 1.5,
    colorScheme: "light",
    reducedMotion: "reduce",
    locale: "en-US",
  });
  await tour(page, demo, cameraFor(page, join(root, "docs/images"), demo.secrets));
  // The demo would run until it is stopped.
  process.kill(process.pid, "SIGTERM");
});
