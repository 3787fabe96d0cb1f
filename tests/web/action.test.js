// What an action game needs: held keys, pixels and sound.

import assert from "node:assert/strict";
import { test } from "node:test";
import { CHROMIUM_ONLY, SCREEN, click, link, phone, sees, useBrowser } from "./support.js";

const open = useBrowser();

const SHOWS_HELD = `OPTION EXTENDED
DO
  CLS: PRINT "<";
  IF KEYDOWN("LEFT") THEN PRINT "L";
  IF KEYDOWN("SPACE") THEN PRINT "S";
  IF KEYDOWN("a") THEN PRINT "A";
  PRINT ">"
  FRAME 30
LOOP`;

/** The red at the first and last corner of a cell's upper half, and then of its lower half. */
function corners(page, column) {
  return page.locator(".face canvas").evaluate((canvas, column) => {
    const [width, height] = [canvas.width / 80, canvas.height / 24];
    const red = (x, y) => canvas.getContext("2d").getImageData(column * width + x, y, 1, 1).data[0];
    return [
      red(0, 0),
      red(width - 1, height / 2 - 1),
      red(0, height / 2),
      red(width - 1, height - 1),
    ];
  }, column);
}

test("several keys can be held, until they are let go or the window is left", async (t) => {
  const page = await open(t, link(SHOWS_HELD));
  await sees(page, SCREEN, "<>");
  for (const key of ["ArrowLeft", "Space", "Shift", "KeyA"]) await page.keyboard.down(key);
  await sees(page, SCREEN, "<LSA>");
  for (const key of ["Shift", "KeyA", "ArrowLeft"]) await page.keyboard.up(key);
  await sees(page, SCREEN, "<S>");
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await sees(page, SCREEN, "<>");
});

test("each finger holds a key", CHROMIUM_ONLY, async (t) => {
  const page = await open(t, link(SHOWS_HELD), phone(390, 664));
  await sees(page, SCREEN, "<>");
  const fingers = [];
  for (const [id, name] of ["Left", "Space"].entries()) {
    const { x, y } = await page.getByRole("button", { name, exact: true }).boundingBox();
    fingers.push({ id, x: x + 9, y: y + 9 });
  }
  const browser = await page.context().newCDPSession(page);
  const touch = (type, touchPoints) =>
    browser.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", fingers);
  await sees(page, SCREEN, "<LS>");
  await touch("touchEnd", []);
  await sees(page, SCREEN, "<>");
});

test("a pixel is exactly half a cell", async (t) => {
  const text =
    "OPTION EXTENDED\nPSET 0, 0, RGB(200, 0, 0): PSET 0, 1, RGB(90, 0, 0): PSET 1, 1, 15";
  const page = await open(t, link(text));
  await sees(page, "#status", "Ended");
  assert.deepEqual(await corners(page, 0), [200, 200, 90, 90]);
  assert.deepEqual(await corners(page, 1), [11, 11, 255, 255]);
});

test("QBasic's text blinks", async (t) => {
  const page = await open(t, link("CLS: LOCATE 1, 1: COLOR 31: PRINT CHR$(219)"));
  await sees(page, "#status", "Ended");
  for (const isLit of [false, true, false]) {
    await page.waitForFunction((isLit) => {
      const { data } = document.querySelector("canvas").getContext("2d").getImageData(1, 1, 1, 1);
      return data[0] > 200 === isLit;
    }, isLit);
  }
});

test("sounds play without holding up the game, until they are muted", CHROMIUM_ONLY, async (t) => {
  const text =
    'OPTION EXTENDED\nDO: PRINT "Ready"; INKEY$(-1): SOUND 440, 50: PRINT "Went on": LOOP';
  const page = await open(t, link(text));
  await sees(page, ".log", "Ready");
  await page.evaluate(() => {
    const { setValueAtTime } = AudioParam.prototype;
    window.pitches = [];
    AudioParam.prototype.setValueAtTime = function (value, time) {
      if (value > 1) window.pitches.push(value);
      return setValueAtTime.call(this, value, time);
    };
  });
  await page.keyboard.press("a");
  await sees(page, ".log", "aWent on");
  await click(page, "Mute");
  await page.keyboard.press("b");
  await sees(page, ".log", "bWent on");
  assert.deepEqual(await page.evaluate(() => window.pitches), [440]);
  await page.reload();
  await page.getByRole("button", { name: "Mute", pressed: true }).waitFor();
});

test("a key ends QBasic's SLEEP, and is still there to be read", async (t) => {
  const page = await open(t, link('PRINT "Asleep"\nSLEEP\nPRINT "<"; INKEY$; ">"'));
  await sees(page, ".terminal", "Asleep");
  await page.keyboard.press("x");
  await sees(page, ".terminal", "<x>");
});
