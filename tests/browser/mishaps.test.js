// An organiser's slips: a child typed under the wrong group, a print page left open, the wrong backup.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { serve } from "./hall.js";
import { launch, scratch } from "./harness.js";
import { finish, openOrganiser, openTab, preview } from "./organiser.js";
import { press } from "./user.js";

/** @import { TestContext } from "node:test" */

const browser = await launch();

/** A hall with two groups of two, and the organiser's page. @param {TestContext} t */
async function twoGroups(t) {
  const hall = await serve(t);
  /** @type {string[]} */
  const paths = [];
  for (const name of ["U8", "U10"]) {
    const { id } = await hall.call("POST /tournaments", { event: "少年赛", name });
    await hall.call(`POST /tournaments/${id}/entrants`, [
      { name: `${name} 甲` },
      { name: `${name} 乙` },
    ]);
    paths.push(`/tournaments/${id}`);
  }
  const page = await openOrganiser(t, browser, hall.organiser);
  return { hall, paths, page };
}

test("a group typed in place of the rating is the child's group", async (t) => {
  const { hall, paths, page } = await twoGroups(t);
  await openTab(page, "少年赛");
  await openTab(page, /^名单/);
  await press(page, "输入名单");
  await preview(page, "迟到甲 北城 U10\n迟到乙 北城 1500\n迟到丙，南城，u10组");
  await finish(page, "导入");
  /** @type {(path: string) => Promise<unknown[]>} */
  const latecomers = async (path) => {
    /** @type {import("../../src/web/shared/types.js").Tournament} */
    const { entrants } = await hall.call(`GET ${path}`);
    return entrants.slice(2).map(({ name, rating }) => [name, rating]);
  };
  assert.deepEqual(await latecomers(paths[0]), [["迟到乙", 1500]]);
  assert.deepEqual(await latecomers(paths[1]), [
    ["迟到甲", 0],
    ["迟到丙", 0],
  ]);
});

test("the print page names a group that it leaves out, and prints what is paired by now", async (t) => {
  const { hall, paths, page } = await twoGroups(t);
  await hall.call(`POST ${paths[0]}/rounds`, {});
  await openTab(page, "少年赛");
  await page.getByRole("link", { name: "打印…" }).click();
  await page.getByLabel("组别").selectOption({ label: "全部组别" });
  await page.getByText("少年赛 U10 还没有编排第 1 轮").waitFor();

  await hall.call(`POST ${paths[1]}/rounds`, {});
  await page.evaluate(() => {
    window.print = () => (document.title = `${document.querySelectorAll(".sheet").length} sheets`);
  });
  await press(page, "打印");
  await page.waitForFunction(() => document.title.endsWith("sheets"));
  assert.equal(await page.title(), "2 sheets");
});

test("another hall's backup is restored only after a copy, which undoes it", async (t) => {
  const { hall, page } = await twoGroups(t);
  const other = await serve(t);
  await other.call("POST /tournaments", { name: "别处" });
  const headers = { Authorization: `Bearer ${new URL(other.organiser).hash.slice(1)}` };
  const zip = await fetch(`${other.origin}/api/backup`, { headers });
  const foreign = join(scratch(t), "other.zip");
  writeFileSync(foreign, new Uint8Array(await zip.arrayBuffer()));
  const names = async () =>
    (await hall.call("GET /hall")).tournaments.map(
      (/** @type {{name: string}} */ { name }) => name,
    );
  const choose = async (/** @type {string} */ file) => {
    await page.locator("input[type=file]").setInputFiles(file);
    await page.getByRole("dialog").getByText("全部照片和识别日志").waitFor();
  };
  const copyAndRestore = async () => {
    const [copy] = await Promise.all([page.waitForEvent("download"), press(page, "下载副本")]);
    assert.equal(await copy.failure(), null);
    await page.getByText("现在恢复？").waitFor();
    await finish(page, "恢复");
    return copy.path();
  };

  await openTab(page, "设置");
  await choose(foreign);
  const withPictures = /\/api\/backup\?pictures=true$/;
  await page.route(withPictures, (route) => route.abort(), { times: 1 });
  await press(page, "下载副本");
  await page.locator("dialog[open] .error", { hasText: "连不上服务器" }).waitFor();
  assert.deepEqual(await names(), ["U8", "U10"]);

  const copy = await copyAndRestore();
  assert.deepEqual(await names(), ["别处"]);
  await choose(copy);
  await copyAndRestore();
  assert.deepEqual(await names(), ["U8", "U10"]);
});
