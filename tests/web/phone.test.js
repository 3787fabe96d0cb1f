// The page on small screens that are touched.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PAGE, SCREEN, click, link, phone, sees, settle, useBrowser, write } from "./support.js";

const open = useBrowser();

const box = (page, selector) => page.locator(selector).boundingBox();
const tap = (page, name) => page.getByRole("button", { name, exact: true }).tap();

/** Whether all of the element can be seen, with nothing over it or clipping it. */
function isInView(page, selector) {
  return page.locator(selector).evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const middle = (left + right) / 2;
    return [top + 3, bottom - 3].every((y) =>
      element.contains(document.elementFromPoint(middle, y)),
    );
  });
}

for (const [width, height, leastBoard] of [
  [390, 664, 385],
  [375, 553, 370],
  [750, 342, 470],
]) {
  test(`at ${width}x${height} the board comes first, and no view is too wide`, async (t) => {
    const page = await open(t, `${PAGE}#open=game-robots`, phone(width, height));
    await sees(page, SCREEN, "Level: 1");
    await settle(page);
    assert.ok((await box(page, "canvas")).width >= leastBoard);
    assert.ok((await box(page, ".key.up")).height >= 24);
    for (const part of [".face", ".keypad", "#run"]) assert.ok(await isInView(page, part), part);
    await tap(page, "Options");
    await page.getByLabel("Seed").fill("1");
    for (const view of ["Write", "Learn", "Port", "Play"]) {
      await click(page, view);
      const widths = await page.evaluate(() =>
        ["html", "main"].map((name) => document.querySelector(name).scrollWidth),
      );
      assert.deepEqual(widths, [width, width], view);
    }
  });
}

test("the keypad has all of ASCII", async (t) => {
  const text = 'OPTION EXTENDED\nCLS: PRINT "Keys:";\nDO: PRINT INKEY$(-1);: LOOP';
  const page = await open(t, link(text), phone(390, 664));
  await sees(page, SCREEN, "Keys:");
  for (const name of ["h", ";", "=", "shift", "H", ":", "@", "Space", "Escape"])
    await tap(page, name);
  await tap(page, "Left");
  await sees(page, SCREEN, "Keys:h;=H:@ LEFT");
  const labels = await page.locator(".key").allTextContents();
  assert.equal(new Set(labels.filter((label) => /^[!-~]$/.test(label))).size, 94);
});

test("Run brings the output into view, and problems never hide the line being typed", async (t) => {
  const page = await open(t, PAGE, phone(375, 553));
  const faulty = Array.from({ length: 30 }, (_, at) => `${at + 2} GOTO 99`);
  await write(page, ['1 PRINT "SEEN":END', ...faulty, "40 REM"].join("\n"));
  await page.keyboard.type(" LAST");
  await page.locator("#faults li").nth(20).waitFor({ state: "attached" });
  await settle(page);
  await settle(page);
  assert.ok(await isInView(page, ".cm-line:has-text('LAST')"));
  await tap(page, "Run");
  await sees(page, "#status", "Ended");
  assert.ok(await isInView(page, ".line:has-text('SEEN')"));
});
