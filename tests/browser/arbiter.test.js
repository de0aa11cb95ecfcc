// An arbiter's corrections: a stretch as one draft, earlier versions, and results.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fakeCamera, truth } from "./camera.js";
import { serve } from "./hall.js";
import { PHONE, launch } from "./harness.js";
import { move, open, press, shows } from "./user.js";

const OPENING = ["h2e2", "h9g7", "h0g2", "i9h9"];

/**
 * An arbiter's phone, open at a game of four plies.
 * @param {import("node:test").TestContext} t
 */
async function desk(t) {
  const hall = await serve(t);
  await hall.call("POST /boards", {});
  const { id } = await hall.call("GET /boards/1/game");
  await hall.call(`POST /games/${id}/corrections`, { action: "splice", ply: 0, insert: OPENING });
  const { token } = await hall.call("POST /arbiters", { name: "一号" });
  const page = await open(t, await launch(), `${hall.origin}/arbiter#${token}`, PHONE);
  await page.getByRole("link", { name: "打开" }).click();
  const recorded = async () =>
    (await hall.call(`GET /games/${id}`)).moves.map(
      (/** @type {{iccs: string}} */ ply) => ply.iccs,
    );
  return { hall, id, page, recorded };
}

test("a stretch is put in order as one draft, and the old order restored", async (t) => {
  const { page, recorded } = await desk(t);
  await page.locator('[data-index="0"]').click();
  await press(page, "更改");
  await page.getByLabel("更改范围").selectOption("3");
  await press(page, "保存");
  await page.getByText("请先在棋盘上走出着法").waitFor();
  await press(page, "马二进三");
  await press(page, "马８进７");
  await move(page, "h2i2", "dialog[open]");
  assert.deepEqual(await recorded(), OPENING);
  const [sent] = await Promise.all([page.waitForRequest("**/corrections"), press(page, "保存")]);
  assert.equal(typeof sent.postDataJSON().seen_ms, "number");
  await shows(page, 2, "炮二平一");
  assert.deepEqual(await recorded(), ["h0g2", "h9g7", "h2i2", "i9h9"]);

  await press(page, "以前的版本");
  const version = page.locator("dialog[open] li", { hasText: "当时：炮二平五" });
  await version.getByText("裁判 一号").waitFor();
  await version.getByRole("button", { name: "恢复" }).click();
  await press(page, "确定");
  await shows(page, 0, "炮二平五");
  assert.deepEqual(await recorded(), OPENING);
});

test("a result that someone else has entered meanwhile is not overwritten unseen", async (t) => {
  const { hall, id, page } = await desk(t);
  const confirmed = async () => (await hall.call(`GET /desk/${id}`)).confirmed.score;
  await press(page, "成绩…");
  await page.getByLabel("红胜").check();
  await hall.call("POST /results", [{ game: id, result: { score: "0-1" } }]);
  await press(page, "确认成绩");
  await page.locator("dialog[open] .error", { hasText: "黑胜" }).waitFor();
  assert.equal(await confirmed(), "0-1");

  await press(page, "取消");
  await press(page, "成绩…");
  await page.getByLabel("红胜").check();
  await press(page, "确认成绩");
  await page.locator(".badge.done", { hasText: "红胜" }).waitFor();
  assert.equal(await confirmed(), "1-0");
});

test("the result's dialog warns of a camera that is behind", async (t) => {
  const { id, page } = await desk(t);
  await page.route(`**/api/desk/${id}`, async (route) => {
    const file = await (await route.fetch()).json();
    await route.fulfill({ json: { ...file, behind_s: 42 } });
  });
  await press(page, "成绩…");
  assert.match((await page.locator("dialog[open] .concern").textContent()) ?? "", /画面落后 42 秒/);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("the opening that a late camera missed is played from the start", async (t) => {
  const camera = fakeCamera(t, 3);
  const browser = await launch(camera.flags);
  const hall = await serve(t);
  const { id } = await hall.call("POST /tournaments", { name: "测试赛" });
  for (const name of ["甲", "乙"]) await hall.call(`POST /tournaments/${id}/entrants`, [{ name }]);
  await hall.call(`POST /tournaments/${id}/rounds`, {});
  await hall.call(`POST /tournaments/${id}/rounds/1/start`, { date: "2026.01.02" });
  await camera.play(2);
  const [{ camera_token }] = (await hall.call("GET /office")).tables;
  const phone = await open(t, browser, `${hall.origin}/camera#1.${camera_token}`, PHONE);
  await phone.getByText("已找到棋盘").waitFor();
  await phone.waitForResponse("**/frames");
  await camera.play(3);

  const page = await open(t, browser, hall.organiser.replace("organiser", "arbiter"));
  await page.locator(".case", { hasText: "缺少开头" }).getByRole("link", { name: "打开" }).click();
  await press(page, "补上开头");
  await move(page, truth.moves[0], "dialog[open] .editor");
  await press(page, "保存");
  await page.getByText("还没有走到").waitFor();
  await move(page, truth.moves[1], "dialog[open] .editor");
  await press(page, "保存");
  await page.locator('[data-index="2"]').waitFor();
  const { moves } = await hall.call("GET /boards/1/game");
  assert.deepEqual(
    moves.map((/** @type {{iccs: string}} */ ply) => ply.iccs),
    truth.moves.slice(0, 3),
  );
});
