// What an organiser does on the pages, and reads off them.

import { foremost, open, press } from "./user.js";

/** @import { Locator, Page } from "playwright-core" */

/**
 * Opens the page, and has it remember what was pressed: a button may be drawn anew while it is still at work.
 * @type {typeof open}
 */
export async function openOrganiser(...call) {
  const page = await open(...call);
  const remember = () => {
    /** @type {(EventTarget | null)[]} */
    const pressed = [];
    addEventListener("click", ({ target }) => pressed.push(target), true);
    const isAtWork = () =>
      pressed.some((node) => node instanceof HTMLButtonElement && node.disabled);
    Object.assign(window, { isAtWork });
  };
  await page.addInitScript(remember);
  await page.evaluate(remember);
  return page;
}

/** Waits until no dialog is open and no button is at work. @param {Page} page */
const settled = (page) =>
  page.waitForFunction(
    () => !document.querySelector("dialog, .busy") && !Reflect.get(window, "isAtWork")(),
  );

/** Presses a dialog's or the page's button, and waits for what comes of it. @type {(page: Page, name: string) => Promise<void>} */
export async function finish(page, name) {
  await press(page, name);
  await settled(page);
}

/** @type {(page: Page, name: string | RegExp) => Promise<void>} */
export async function openTab(page, name) {
  await page.getByRole("tab", { name, exact: true }).click();
  await page.getByRole("tab", { name, exact: true, selected: true }).waitFor();
}

/** @type {(page: Page, text: string) => Locator} */
export const rowOf = (page, text) => page.locator("main tr", { hasText: text }).first();

/** The text of each cell, with only the name from those that have one. @type {(within: Page | Locator, table: string) => Promise<string[][]>} */
export const cells = (within, table) =>
  within
    .locator(`${table} tbody tr`)
    .evaluateAll((rows) =>
      rows.map((row) =>
        [...row.children].map((cell) => (cell.querySelector("b") ?? cell).textContent ?? ""),
      ),
    );

/** The games of the round in view. @param {Page} page */
export async function games(page) {
  const rows = (await cells(page, "main .pairings")).filter((row) => row.length === 5);
  return rows.map(([table, red, score, black]) => ({
    table: parseInt(table),
    red,
    black,
    open: score === "…",
  }));
}

/** @type {(page: Page, red: string, score: string, ending?: string) => Promise<void>} */
export async function enterResult(page, red, score, ending) {
  await page.locator("main tr", { hasText: red }).last().locator(".score").click();
  await page.getByRole("radio", { name: score }).check();
  if (ending) await page.getByLabel("结束方式").selectOption({ label: ending });
  await finish(page, "确认成绩");
}

/** @param {Page} page */
export async function startRound(page) {
  await press(page, "开始本轮");
  await finish(page, "确定");
}

/** Chooses from a list, and waits until the page is drawn for that. @type {(page: Page, name: string, label: string) => Promise<void>} */
export async function turnTo(page, name, label) {
  const drawn = await page.getByLabel(name, { exact: true }).elementHandle();
  await drawn?.selectOption({ label });
  await page.waitForFunction((node) => !node?.isConnected, drawn);
}

/** Has the page stay on a round when that is finished. @type {(page: Page, number: number) => Promise<void>} */
export const showRound = (page, number) => turnTo(page, "轮次", `第 ${number} 轮`);

/** Types lines in, and leaves their preview open. @type {(page: Page, lines: string) => Promise<Locator>} */
export async function preview(page, lines) {
  await page.locator("textarea").fill(lines);
  await press(page, "下一步");
  const dialog = page.getByRole("dialog", { name: "请核对" });
  await dialog.waitFor();
  return dialog;
}

/** @type {(page: Page, picker: string, name: string) => Promise<void>} */
export async function pick(page, picker, name) {
  const select = foremost(page).getByRole("combobox", { name: picker });
  await select.selectOption({
    label: (await select.locator("option", { hasText: name }).textContent()) ?? "",
  });
}
