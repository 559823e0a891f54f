import axe, { type AxeResults } from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";

const LOOKS = [
  [375, "dark"],
  [1280, "light"],
] as const;

let pictures = 0;

/** Checks the page as it stands: narrow and dark, then wide and light. With `SCREENSHOTS` set, it is saved there. */
export async function expectUsable(page: Page) {
  const name = `${new URL(page.url()).pathname.replace(/[\w-]{36}/g, "").replace(/\W+/g, "-")}-${process.pid}-${++pictures}`;
  for (const [width, colorScheme] of LOOKS) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    await page.evaluate("Promise.allSettled(document.getAnimations().map((animation) => animation.finished))");
    if (process.env.SCREENSHOTS) {
      // A tall dialog scrolls by itself, so a picture of the whole page would cut it off.
      const dialog = await page.evaluate<number>(`document.querySelector("[role=dialog]")?.offsetHeight ?? 0`);
      await page.setViewportSize({ width, height: Math.max(800, Math.ceil(dialog / 0.88)) });
      await page.screenshot({
        path: `${process.env.SCREENSHOTS}/page${name}-${colorScheme}.png`,
        fullPage: true,
        caret: "initial",
      });
    }
    if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
    // Describing every element that passes would take longer than the checks.
    const violations = await page.evaluate<AxeResults["violations"]>(
      `axe.run({ resultTypes: ["violations"] }).then(({ violations }) => violations)`,
    );
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect(serious).toEqual([]);
    const overflowing = await page.evaluate(`[document.documentElement, ...document.querySelectorAll("[role=dialog]")]
      .filter((element) => element.scrollWidth > element.clientWidth).length`);
    expect(overflowing).toBe(0);
  }
}
