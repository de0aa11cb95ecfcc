// What a person does on the hall's pages.

import { DESKTOP, newPage } from "./harness.js";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

/** @type {(t: import("node:test").TestContext, browser: Browser, url: string, options?: BrowserContextOptions) => Promise<Page>} */
export async function open(t, browser, url, options = DESKTOP) {
  const page = await newPage(t, browser, {
    locale: "zh-CN",
    reducedMotion: "reduce",
    ignoreHTTPSErrors: true,
    ...options,
  });
  page.setDefaultTimeout(40_000);
  await page.goto(url);
  return page;
}

/**
 * The dialog on top, or else the page. It is found afresh at each try: a closed dialog lingers
 * for a frame, and one that is saving closes later.
 * @param {Page} page
 */
export const foremost = (page) => page.locator("body, dialog[open]").last();

/** @type {(page: Page, name: string) => Promise<void>} */
export const press = (page, name) =>
  foremost(page).getByRole("button", { name, exact: true }).click();

/** @type {(page: Page, iccs: string, within?: string) => Promise<void>} */
export async function move(page, iccs, within = "") {
  const board = page.locator(`${within} .xq-board`);
  for (const point of [iccs.slice(0, 2), iccs.slice(2)]) {
    const at = await board.evaluate(
      (svg, [x, y]) =>
        new DOMPoint(x, y)
          .matrixTransform(/** @type {SVGSVGElement} */ (svg).getScreenCTM() ?? undefined)
          .toJSON(),
      [100 * (point.charCodeAt(0) - 97), 100 * (9 - Number(point[1]))],
    );
    await page.mouse.click(at.x, at.y);
  }
}

/** @type {(page: Page, index: number, text: string) => Promise<void>} */
export const shows = (page, index, text) =>
  page.locator(`[data-index="${index}"]`, { hasText: text }).waitFor();
