// The live hall, as its organiser, a phone, an arbiter and viewers use it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { START_FEN, replay } from "../../src/web/shared/game.js";
import { fakeCamera, truth } from "./camera.js";
import { serve } from "./hall.js";
import { PHONE, launch } from "./harness.js";
import { move, open, press, shows } from "./user.js";

const PLIES = 3;
const steps = replay({ start_fen: START_FEN, moves: truth.moves.map((iccs) => ({ iccs })) }).slice(
  1,
);

test("from a QR address through moves and a correction to the standings", async (t) => {
  const camera = fakeCamera(t, PLIES);
  const browser = await launch([
    ...camera.flags,
    "--host-resolver-rules=MAP hall.test 127.0.0.1",
    "--no-proxy-server",
  ]);
  const hall = await serve(t);

  const organiser = await open(t, browser, hall.organiser);
  await press(organiser, "添加第一台");
  const address = await organiser.getByLabel("链接").inputValue();
  await press(organiser, "关闭");
  await organiser.getByRole("tab", { name: "+ 新建比赛" }).click();
  await organiser.getByLabel("比赛名称").fill("测试赛");
  await organiser.getByLabel("赛制").selectOption("swiss");
  await press(organiser, "保存");
  await organiser.locator("input[type=file]").setInputFiles({
    name: "名单.csv",
    mimeType: "text/csv",
    buffer: Buffer.from("姓名,单位\n<b>甲</b>,东队\n乙,西队\n"),
  });
  await press(organiser, "导入");
  await organiser.getByRole("tab", { name: "对阵" }).click();
  await press(organiser, "编排第 1 轮");
  await press(organiser, "开始本轮");
  await press(organiser, "确定");
  await organiser.getByText("进行中").waitFor();
  await organiser.getByRole("tab", { name: "设置" }).click();
  await press(organiser, "添加裁判");
  await organiser.getByLabel("姓名").fill("一号");
  await press(organiser, "确定");
  const arbiter = await open(t, browser, await organiser.getByLabel("链接").inputValue());
  await organiser.close();
  const viewer = await open(t, browser, hall.origin, PHONE);
  await viewer.locator(".tile", { hasText: "<b>甲</b>" }).click();
  const scores = await open(t, browser, `${hall.origin}/scores`);

  // Under a name other than localhost the page is not secure, as on a real phone, and leads on to HTTPS.
  const phone = await open(t, browser, address.replace("127.0.0.1", "hall.test"), PHONE);
  await phone.getByRole("link", { name: "继续" }).click();
  await phone.locator(".grid.found").waitFor();
  assert.ok(phone.url().startsWith("https://"));
  await phone.getByText("已找到棋盘").waitFor();
  for (let ply = 0; ply < PLIES; ply++) {
    // The Wi-Fi fails for the second move, and is back only when the phone has kept some frames.
    const outage = ply === 1;
    await phone.context().setOffline(outage);
    await camera.play(ply + 1);
    if (outage) {
      await phone.getByText("已暂存").waitFor();
      assert.equal((await hall.call("GET /boards/1/game")).moves.length, 1);
      await phone.context().setOffline(false);
    }
    await shows(viewer, ply, steps[ply].text);
  }
  const recorded = async () =>
    (await hall.call("GET /boards/1/game")).moves.map(
      (/** @type {{iccs: string}} */ ply) => ply.iccs,
    );
  assert.deepEqual(await recorded(), truth.moves.slice(0, PLIES));

  await press(phone, "报告成绩");
  await press(phone, "红方认输");
  await viewer.getByText("黑胜（待确认）").waitFor();
  await arbiter.getByRole("link", { name: "打开" }).click();
  await arbiter.locator(`[data-index="${PLIES - 1}"]`).click();
  await arbiter.waitForFunction(
    () =>
      [...document.querySelectorAll("figure img")].filter(
        (image) => /** @type {HTMLImageElement} */ (image).naturalWidth,
      ).length === 2,
  );
  await phone.close();
  await press(arbiter, "更改");
  await move(arbiter, "e0e1", "dialog[open]");
  await press(arbiter, "保存");
  await shows(viewer, PLIES - 1, "帅五进一");

  assert.equal(await scores.locator(".points").first().textContent(), "0");
  await press(arbiter, "确认");
  await scores
    .locator("tbody tr:first-child", { hasText: "乙" })
    .locator(".points", { hasText: "2" })
    .waitFor();
  await viewer.locator(".badge.done", { hasText: "黑胜" }).waitFor();
  await press(arbiter, "修改记录");
  await arbiter.locator("li", { hasText: "裁判 一号" }).filter({ hasText: "帅五进一" }).waitFor();
});

test("the other pages: WeChat, corners, the overlay, the QR sheet and the engine", async (t) => {
  const browser = await launch([
    "--use-fake-ui-for-media-stream",
    "--use-fake-device-for-media-stream",
  ]);
  const hall = await serve(t);
  const { camera_token } = await hall.call("POST /boards", {});
  const address = `${hall.origin}/camera#1.${camera_token}`;
  const weChat = await open(t, browser, address, {
    ...PHONE,
    userAgent: "Mozilla/5.0 (iPhone) MicroMessenger/8.0",
  });
  await weChat.getByText("选“在浏览器打开”").waitFor();

  const phone = await open(t, browser, address, { ...PHONE, locale: "en" });
  await phone.waitForFunction(() => document.querySelector("video")?.videoWidth);
  await press(phone, "Adjust corners");
  await phone
    .locator(".grid circle")
    .first()
    .dragTo(phone.locator(".preview"), { targetPosition: { x: 1, y: 500 }, force: true });
  await press(phone, "Save");
  await phone.getByRole("button", { name: "Adjust corners" }).waitFor();
  const [dragged, ...others] = (await hall.call("GET /office")).tables[0].corners;
  assert.ok(dragged[0] < 0.05 && others[0][0] === 0.8, String(dragged));
  await phone.close();

  const page = await open(t, browser, `${hall.origin}/overlay?board=1`);
  const { id } = await hall.call("GET /boards/1/game");
  await hall.call(`POST /games/${id}/corrections`, { action: "splice", ply: 0, insert: ["h2e2"] });
  await page.getByText("炮二平五").waitFor();
  assert.equal(
    await page.evaluate(() => getComputedStyle(document.body).backgroundColor),
    "rgba(0, 0, 0, 0)",
  );

  await page.goto(hall.organiser.replace("organiser", "qr"));
  await page.waitForFunction(
    () =>
      /** @type {HTMLImageElement | null} */ (document.querySelector(".ticket img"))?.naturalWidth,
  );
  await page.goto(`${hall.origin}/arbiter#/${id}`);
  await press(page, "设置局面");
  await press(page, "清空");
  await page.locator(".palette .red", { hasText: "車" }).click();
  await move(page, "a0b5", "dialog[open]");
  await press(page, "确定");
  await page.locator("dialog").waitFor({ state: "detached" });
  assert.match(
    (await hall.call("GET /boards/1/game")).fen,
    /^4k4\/9\/9\/9\/1R7\/9\/9\/9\/9\/R2K5 b/,
  );

  await page.goto(`${hall.origin}/analyse`);
  await press(page, "和电脑下棋");
  await press(page, "开始");
  await page.getByText("该你走了。").waitFor();
  await move(page, "h2e2");
  await page.locator('[data-index="1"]').waitFor();
});
