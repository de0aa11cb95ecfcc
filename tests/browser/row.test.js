// One phone films four tables through two rounds.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fakeRowCamera, rowTruth } from "./camera.js";
import { SIDEWAYS, assertInView, shoot } from "./event.js";
import { serve } from "./hall.js";
import { PHONE, launch } from "./harness.js";
import { open, press } from "./user.js";

const TABLES = [1, 2, 3, 4];
/** From one move of a board to its next, as in the hall's benchmark. */
const PACE_MS = 20_000;
const MOST_MBIT_S = 0.25;

test("one phone is set up for four tables, and records their games across a change of round", async (t) => {
  const camera = fakeRowCamera(t, 8);
  const browser = await launch(camera.flags);
  const hall = await serve(t);
  const { id } = await hall.call("POST /tournaments", { name: "Class", system: "round_robin" });
  const cup = `/tournaments/${id}`;
  await hall.call(
    `POST ${cup}/entrants`,
    [..."ABCDEFGH"].map((name) => ({ name })),
  );
  await hall.call(`POST ${cup}/rounds`, {});
  await hall.call(`POST ${cup}/rounds/1/start`, {});

  // The tables are typed as in a hurry, and the first two in the wrong order.
  const desk = await open(t, browser, hall.organiser, { locale: "en" });
  await press(desk, "One phone for several tables");
  await desk.getByLabel(/^Tables\s*Such/).fill("２，1、3～4");
  await press(desk, "OK");
  const link = await desk.getByLabel("Link").inputValue();
  await desk.close();

  const phone = await open(t, browser, "about:blank", { ...PHONE, locale: "en" });
  phone.setDefaultTimeout(120_000);
  phone.on("dialog", (dialog) => dialog.accept());
  /** Only the bytes of pictures are counted. */
  let sentBytes = 0;
  await phone.exposeFunction("countSent", (/** @type {number} */ bytes) => (sentBytes += bytes));
  await phone.addInitScript(() => {
    const send = fetch;
    window.fetch = (url, options) => {
      if (options?.body instanceof Blob) Reflect.get(window, "countSent")(options.body.size);
      return send(url, options);
    };
  });
  await phone.goto(link);
  await phone.locator(".hint.good", { hasText: "4 boards found" }).waitFor();

  /** Waits until the tables, in the picture's order, have so many plies, and checks them. */
  const recorded = async (/** @type {number[]} */ tables, /** @type {number} */ plies) => {
    await phone
      .locator(".row-table", { hasText: `${plies} plies` })
      .nth(3)
      .waitFor();
    const games = await Promise.all(tables.map((table) => hall.call(`GET /boards/${table}/game`)));
    assert.deepEqual(
      games.map(({ moves }) => moves.map((/** @type {{iccs: string}} */ ply) => ply.iccs)),
      rowTruth.boards.map(({ moves }) => moves.slice(0, plies)),
    );
    return games;
  };
  const before = { bytes: sentBytes, ms: performance.now() };
  for (let moves = 1; moves <= 8; moves++)
    await Promise.all([camera.play(moves), sleep(PACE_MS / TABLES.length)]);
  const mbitS = (8 * (sentBytes - before.bytes)) / (performance.now() - before.ms) / 1000 / 4;
  t.diagnostic(`${mbitS.toFixed(3)} Mbit/s a board`);
  assert.ok(mbitS <= MOST_MBIT_S, `${mbitS} Mbit/s a board`);
  await recorded([2, 1, 3, 4], 2);

  await phone.setViewportSize(SIDEWAYS.viewport);
  await phone.getByRole("button", { name: "Table 2: renumber" }).tap();
  await shoot(phone, "row-renumber");
  await assertInView(phone, "dialog[open] .danger");
  await phone
    .locator("dialog[open]")
    .getByRole("button", { name: /^Table 1/ })
    .tap();
  await phone.locator("dialog").waitFor({ state: "detached" });
  const first = await recorded(TABLES, 2);

  for (const table of TABLES) {
    await phone.locator(".row-table", { hasText: `Table ${table}` }).tap();
    await shoot(phone, "row-report");
    await assertInView(phone, "dialog[open] .pairs");
    await press(phone, table === 3 ? "Draw agreed" : "Black resigns");
    await phone
      .locator(".row-table", { hasText: "Waiting for the arbiter" })
      .nth(table - 1)
      .waitFor();
  }
  const reported = await Promise.all(TABLES.map((table) => hall.call(`GET /boards/${table}/game`)));
  assert.deepEqual(
    reported.map(({ proposal }) => proposal.score),
    ["1-0", "1-0", "1/2-1/2", "1-0"],
  );
  await hall.call(
    "POST /results",
    reported.map(({ id, proposal }) => ({ game: id, result: proposal })),
  );

  camera.rewind();
  await hall.call(`POST ${cup}/rounds/2/start`, {});
  await phone
    .locator(".row-table", { hasText: /Round 2.*Ready to play/ })
    .nth(3)
    .waitFor();
  // The Wi-Fi fails for the whole of the second round's play.
  await phone.context().setOffline(true);
  await camera.play(4);
  await phone.locator(".hint.bad", { hasText: "frames are kept" }).waitFor();
  await phone.context().setOffline(false);
  const second = await recorded(TABLES, 1);
  assert.deepEqual(
    second.map(({ tags }) => tags.Round),
    ["2", "2", "2", "2"],
  );
  for (const { id, moves } of first)
    assert.equal((await hall.call(`GET /games/${id}`)).moves.length, moves.length);
});
