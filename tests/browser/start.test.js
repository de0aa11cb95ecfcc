// The first page: recording with no table, opening files, help with connecting, and Quit.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fakeCamera, truth } from "./camera.js";
import { assertInView, shoot } from "./event.js";
import { serve } from "./hall.js";
import { launch, scratch } from "./harness.js";
import { JIPU, ROOT } from "./paths.js";
import { move, open, press, shows } from "./user.js";

const browser = await launch();

/** @param {{organiser: string}} hall */
const firstPage = (hall) => hall.organiser.replace("/organiser", "/start");

test("a video is recorded, checked beside its pictures, corrected and downloaded", async (t) => {
  const hall = await serve(t);
  const video = join(scratch(t), "第一局 <b>.mp4");
  const cut = ["-t", String(truth.settled_s[2] + 1), "-c", "copy", video];
  execFileSync("ffmpeg", ["-v", "error", "-i", join(ROOT, "samples/game.mp4"), ...cut]);
  const page = await open(t, browser, firstPage(hall));
  await page.getByLabel("选择视频或照片").setInputFiles(video);

  await page.getByText("第 3 步：马二进三").waitFor();
  await page.waitForFunction(() => {
    const pictures = [...document.querySelectorAll(".evidence img")];
    const loaded = pictures.filter(
      (image) => image instanceof HTMLImageElement && image.naturalWidth,
    );
    return loaded.length === 2;
  });
  await press(page, "更改");
  await move(page, "b0c2", "dialog[open]");
  await press(page, "保存");
  await shows(page, 2, "马八进七");
  await press(page, "存入棋库");
  await page.getByText("已存入棋库").waitFor();
  await press(page, "棋手和结果");
  await page.getByLabel("红方", { exact: true }).fill("王一");
  await press(page, "保存");
  await page.locator(".seat", { hasText: "王一" }).waitFor();
  await press(page, "存入棋库");
  await page.getByText("已更新棋库里的这局棋").waitFor();
  const { games } = await hall.call("GET /library/games");
  assert.deepEqual(
    games.map((/** @type {{tags: Record<string, string>}} */ game) => game.tags.Red),
    ["王一"],
  );

  await press(page, "下载棋谱");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "PGN")]);
  assert.match(readFileSync(await download.path(), "utf8"), /王一[^]*炮二平五[^]*马八进七/);
  await press(page, "关闭");
  await press(page, "分析");
  await page.waitForURL("**/analyse");
  await shows(page, 2, "马八进七");
  await page.goto(`${hall.origin}/start`);
  await page.locator(".recording", { hasText: "第一局 <b>.mp4" }).getByText("3 步").waitFor();
  assert.deepEqual(await hall.call("GET /boards"), []);
});

test("a record or a photo dropped on the program opens in the running hall, which can be quit", async (t) => {
  const hall = await serve(t);
  const { data, version } = await hall.call("GET /machine");
  const drop = (/** @type {string} */ name) => {
    const args = ["open", "--no-open", "--data", data, join(ROOT, "samples", name)];
    const printed = execFileSync(JIPU, args, { encoding: "utf8" });
    return printed.slice(printed.indexOf("http")).trim();
  };
  const page = await open(t, browser, drop("records/sacrifice.xqf"));
  await page.waitForURL("**/analyse");
  await shows(page, 0, "炮二平五");

  await page.goto(drop("records/sacrifice.wxf"));
  await shows(page, 0, "炮二平五");

  await page.goto(drop("photo.jpg"));
  await page.getByRole("dialog", { name: "请核对局面和轮到谁走" }).waitFor();
  await shoot(page, "photo-check");
  await assertInView(page, "dialog[open] .photo", "dialog[open] .xq-board");
  await press(page, "取消");
  await page.getByText(`jipu ${version} · 数据文件夹：${data}`).waitFor();
  await press(page, "手机连不上？");
  await page.locator("dialog[open] .error", { hasText: "手机连不上" }).waitFor();
  await page.locator("dialog[open] li", { hasText: "防火墙" }).waitFor();
  await press(page, "关闭");

  await press(page, "退出 jipu");
  await press(page, "退出");
  await page.getByText("jipu 已退出").waitFor();
  assert.equal(await hall.ended, 0);
});

test("this computer's camera is chosen by name, and records", async (t) => {
  const camera = fakeCamera(t, 2);
  const hall = await serve(t);
  const page = await open(t, await launch(camera.flags), firstPage(hall));
  await page.getByRole("link", { name: "用这台电脑的摄像头" }).click();
  const option = page.getByRole("option", { name: /camera\.y4m/ });
  await page.getByRole("combobox").selectOption({ label: await option.innerText() });
  await press(page, "开始记谱");
  await page.locator(".hint.good").waitFor();
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await page.locator(".hint.bad", { hasText: "现在没有在记录" }).waitFor();
  await press(page, "继续拍摄");
  await page.locator(".hint.good").waitFor();
  await camera.play(2);
  await shows(page, 1, "炮８平５");
  await press(page, "结束并核对");
  await press(page, "确定");
  await page.getByText("第 2 步：炮８平５").waitFor();
  await page.locator(".evidence img").first().waitFor();
});
