import axe, { type AxeResults } from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";

/** Of axe's rules only that of contrast depends on the theme, so the others run once for each width. */
const LOOKS = [
  { width: 375, colorScheme: "dark", onlyContrast: false },
  { width: 375, colorScheme: "light", onlyContrast: true },
  { width: 1280, colorScheme: "dark", onlyContrast: true },
  { width: 1280, colorScheme: "light", onlyContrast: false },
] as const;

let pictures = 0;

/**
 * Checks the page as it stands: narrow and dark, then wide and light, or with `everyLook` in both themes at each width.
 * With `SCREENSHOTS` set, it is saved there.
 */
export async function expectUsable(page: Page, { everyLook = false } = {}) {
  const name = `${new URL(page.url()).pathname.replace(/[\w-]{36}/g, "").replace(/\W+/g, "-")}-${process.pid}-${++pictures}`;
  for (const { width, colorScheme, onlyContrast } of LOOKS) {
    if (onlyContrast && !everyLook) continue;
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    await page.evaluate("Promise.allSettled(document.getAnimations().map((animation) => animation.finished))");
    if (process.env.SCREENSHOTS) {
      // A tall dialog scrolls by itself, so a picture of the whole page would cut it off.
      const dialog = await page.evaluate<number>(`document.querySelector("[role=dialog]")?.offsetHeight ?? 0`);
      await page.setViewportSize({ width, height: Math.max(800, Math.ceil(dialog / 0.88)) });
      await page.screenshot({
        path: `${process.env.SCREENSHOTS}/page${name}-${width}-${colorScheme}.png`,
        fullPage: true,
        caret: "initial",
      });
    }
    if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
    // Describing every element that passes would take longer than the checks.
    const options = { resultTypes: ["violations"], runOnly: onlyContrast ? ["color-contrast"] : undefined };
    const violations = await page.evaluate<AxeResults["violations"]>(
      `axe.run(${JSON.stringify(options)}).then(({ violations }) => violations)`,
    );
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect(serious, `${colorScheme} at ${width} px`).toEqual([]);
    const overflowing = await page.evaluate(`[document.documentElement, ...document.querySelectorAll("[role=dialog]")]
      .filter((element) => element.scrollWidth > element.clientWidth).length`);
    expect(overflowing).toBe(0);
  }
}
