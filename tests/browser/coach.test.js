// A coach's week: from a video to a named game, a solved exercise and a printed report; and the analysis board.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { endpoints, pointName } from "../../src/web/shared/game.js";
import { serve } from "./hall.js";
import { PHONE, launch } from "./harness.js";
import { move, open, press, shows } from "./user.js";

const browser = await launch();
const sample = (/** @type {string} */ name) =>
  fileURLToPath(new URL(`../../samples/${name}`, import.meta.url));

/** Where a move is on a board with Black at the bottom. @param {string} iccs */
const turned = (iccs) =>
  endpoints(iccs)
    .map((point) => pointName(89 - point))
    .join("");

test("from an uploaded video to a named game, a solved exercise and a printed report", async (t) => {
  const hall = await serve(t);
  const coach = await open(t, browser, hall.organiser);
  await hall.call("POST /boards", {});
  const upload = await fetch(`${hall.origin}/api/boards/1/video`, {
    method: "POST",
    headers: { Authorization: `Bearer ${new URL(hall.organiser).hash.slice(1)}` },
    body: readFileSync(sample("game.mp4")),
  });
  assert.ok(upload.ok);
  await coach.getByRole("link", { name: "棋库" }).click();
  coach.setDefaultTimeout(120_000);
  await coach.getByRole("button", { name: "填写棋手" }).waitFor();
  await press(coach, "填写棋手");
  await coach.getByLabel("红方", { exact: true }).fill("甲");
  await coach.getByLabel("黑方", { exact: true }).fill("<b>乙</b>");
  await press(coach, "保存");
  await coach.getByRole("link", { name: "甲 – <b>乙</b>" }).waitFor();
  // The film's losing move is too deep to make a fair exercise, so the pupil has a second game.
  await coach.locator("input[type=file]").setInputFiles({
    name: "课后.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("丙 先胜 <b>乙</b>\n1.炮二平五 马8进7 2.炮五进四 卒1进1"),
  });
  await coach.getByRole("link", { name: "丙 – <b>乙</b>" }).waitFor();
  await press(coach, "炮二平五");
  await coach.getByRole("button", { name: "炮８平５" }).waitFor();

  await coach.getByRole("tab", { name: "棋手" }).click();
  await coach.getByRole("link", { name: "<b>乙</b>" }).click();
  await press(coach, "分析全部对局");
  await coach.getByRole("tab", { name: /^练习 \(\d\)/ }).waitFor();
  await press(coach, "分享");
  const link = await coach.getByLabel("链接").inputValue();

  const pupil = await open(t, browser, link, PHONE);
  const player = `/library/players/${new URL(link).searchParams.get("id")}`;
  const [first] = (await hall.call(`GET ${player}/exercises`)).exercises;
  await pupil.getByRole("tab", { name: /^练习 \(/ }).click();
  await pupil.getByRole("heading", { name: "黑方走" }).waitFor();
  await move(pupil, turned(first.played));
  await pupil.getByText("实战就是这么走的").waitFor();
  await press(pupil, "提示");
  await pupil.getByText(first.clue).waitFor();
  await move(pupil, turned(first.solutions.at(-1)[0]));
  await pupil.getByText("答对了！").waitFor();
  const { exercises, now_ms } = await hall.call(`GET ${player}/exercises`);
  const tried = exercises.find((/** @type {{id: number}} */ { id }) => id === first.id);
  assert.ok(tried.failures === 1 && tried.due_ms > now_ms);
  await pupil.getByRole("link", { name: "看这局棋" }).click();
  await pupil.locator(`[data-index="${first.ply}"][aria-current]`).waitFor();

  await press(coach, "作废链接");
  await press(coach, "确定");
  await coach.locator("dialog").first().waitFor({ state: "detached" });
  await pupil.goto(link);
  await pupil.getByText("链接无效或已作废").waitFor();

  await coach.getByRole("tab", { name: "练习纸" }).click();
  await coach.getByRole("heading", { name: "答案" }).waitFor();
  assert.equal(await coach.locator("figure .xq-board").count(), exercises.length);
  await coach.getByRole("tab", { name: "报告" }).click();
  await coach.getByText("象棋学习报告").waitFor();
  await coach.emulateMedia({ media: "print" });
  const printed = await coach.locator("body").innerText();
  assert.match(printed, /<b>乙<\/b>[^]*0 \/ 0 \/ 2[^]*\d+%[^]*最常见的失误[^]*顺炮/);
  assert.doesNotMatch(printed, /分享|打印/);
  const pages = (await coach.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g);
  assert.equal(pages?.length, 1);
});

test("the analysis board keeps work", async (t) => {
  const hall = await serve(t);
  const page = await open(t, browser, `${hall.origin}/analyse`);
  const thought = () => page.locator(".engine-line").nth(2).waitFor();
  await press(page, "粘贴棋谱");
  await page
    .locator("dialog[open] textarea")
    .fill("1.相三进五 红胜\n\n甲 先和 乙\n1.炮二平五 马8进7 {原注}");
  await press(page, "确定");
  await page.locator(".entry", { hasText: "甲 – 乙" }).getByRole("button").click();
  await page.locator('[data-index="0"]').click();
  await thought();
  await move(page, "h7e7");
  await page.locator(".xq-line [aria-current]", { hasText: "炮８平５" }).waitFor();
  await press(page, "注释");
  await page.locator("dialog[open] textarea").fill("顺炮");
  await press(page, "确定");
  await press(page, "升为主线");
  await shows(page, 1, "炮８平５");
  await press(page, "撤销");
  await page.reload();
  await shows(page, 1, "马８进７");
  await page.locator(".xq-line [aria-current]", { hasText: "炮８平５" }).waitFor();

  await press(page, "下载");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "PGN")]);
  const pgn = readFileSync(await download.path(), "utf8");
  assert.match(pgn, /马８进７ \{原注\}\s+\(1\.\.\. 炮８平５ \{顺炮\}\)/);
  await press(page, "关闭");

  await page.locator('input[accept="image/*"]').setInputFiles(sample("photo.jpg"));
  await page.locator("dialog .beside img.photo + .editor .xq-board").waitFor();
});

test("a takeback against the engine gives the turn back, in view on a phone", async (t) => {
  const hall = await serve(t);
  const page = await open(t, browser, `${hall.origin}/analyse`, PHONE);
  const turn = page.getByText("该你走了。");
  await press(page, "和电脑下棋");
  await press(page, "开始");
  for (const iccs of ["h2e2", "c3c4"]) {
    await page.evaluate(() => scrollTo(0, 0));
    await turn.waitFor();
    assert.ok(((await turn.boundingBox())?.y ?? Infinity) < PHONE.viewport.height / 4);
    await move(page, iccs);
    await page.locator('[data-index="1"]').waitFor();
    await press(page, "悔棋");
    await page.locator('[data-index="0"]').waitFor({ state: "detached" });
  }
});

test("a double press does not fall through a closing dialog", async (t) => {
  const hall = await serve(t);
  const page = await open(t, browser, `${hall.origin}/analyse`);
  let presses = 0;
  await page.exposeFunction("count", () => (presses += 1));
  for (const name of ["取消", "确定"]) {
    await press(page, "粘贴棋谱");
    await page.locator("dialog[open] textarea").fill("1.炮二平五");
    const box = await page.locator("dialog[open]").getByRole("button", { name }).boundingBox();
    assert.ok(box);
    await page.evaluate(`{
      const beneath = document.body.appendChild(document.createElement("button"));
      beneath.style = "position: fixed; inset: 0; z-index: 99";
      beneath.onclick = () => count().then(() => beneath.remove());
      beneath.id = "beneath";
    }`);
    await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
    await page.locator("dialog").waitFor({ state: "detached" });
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    assert.equal(await page.evaluate("count()"), 1);
    await page.locator("#beneath").click();
    await page.locator("#beneath").waitFor({ state: "detached" });
    presses = 0;
  }
});

test("the analysis board takes moves while the engine thinks", async (t) => {
  const hall = await serve(t);
  const page = await open(t, browser, "about:blank");
  await page.route("**/analysis/position*", (route) =>
    route.request().postDataJSON().level ? undefined : route.continue(),
  );
  const thinking = page.waitForRequest((request) => request.postDataJSON()?.level > 0);
  await page.goto(`${hall.origin}/analyse`);
  await thinking;
  await move(page, "h2e2");
  await shows(page, 0, "炮二平五");
});
