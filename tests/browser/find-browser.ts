import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

const APPLICATIONS = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

/** `CHROME_PATH` if it is set. Otherwise Debian's headless shell, which is twice as quick, or any other Chromium. */
export function findBrowser(): string | undefined {
  const { CHROME_PATH, PATH = "" } = process.env;
  const onPath = PATH.split(delimiter).flatMap((folder) => COMMANDS.map((command) => join(folder, command)));
  const installed = ["/usr/bin/chromium-headless-shell", chromium.executablePath(), ...onPath, ...APPLICATIONS];
  const candidates = CHROME_PATH ? [CHROME_PATH] : installed;
  return candidates.find((path) => existsSync(path));
}
