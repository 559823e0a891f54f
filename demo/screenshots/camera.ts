import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import sharp from "sharp";
import { LaunchError } from "../../cli/launcher/errors.ts";

/** Saves the window as `<name>.png`. With `height`, the window is that tall and shows the top of its page. */
export type Camera = (name: string, height?: number) => Promise<void>;

export const WINDOW = { width: 1200, height: 830 };

/** For counts and badges, which load after the page's subject. */
const SETTLE_MS = 700;
const API_KEY = /pb_[\w-]{20}/;

/** Looks at the markup and at what the fields hold, which is more than a picture can show. */
async function showsSecret(page: Page, secrets: string[]): Promise<boolean> {
  const fields = await page.locator("input, textarea").all();
  const text = [await page.content(), ...(await Promise.all(fields.map((field) => field.inputValue())))].join("\n");
  return API_KEY.test(text) || secrets.some((secret) => text.includes(secret));
}

export function cameraFor(page: Page, folder: string, secrets: string[]): Camera {
  mkdirSync(folder, { recursive: true });
  return async (name, height) => {
    if (height !== undefined) {
      await page.setViewportSize({ ...WINDOW, height });
      await page.getByRole("heading").first().scrollIntoViewIfNeeded();
    }
    await page.mouse.move(0, 0);
    await page.waitForTimeout(SETTLE_MS);
    await page
      .locator(":focus")
      .blur({ timeout: 100 })
      .catch(() => undefined);
    const picture = await page.screenshot({ animations: "disabled" });
    await page.setViewportSize(WINDOW);
    if (await showsSecret(page, secrets)) throw new LaunchError(`${name}.png was not saved: its page shows a secret.`);
    // A palette makes the file a third of the size.
    const { size } = await sharp(picture)
      .png({ palette: true, dither: 0, effort: 10 })
      .toFile(join(folder, `${name}.png`));
    console.log(`${name}.png, ${Math.round(size / 1024)} KiB`);
  };
}
