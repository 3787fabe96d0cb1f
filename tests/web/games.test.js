// Every bundled game is played to its end, and into a second game.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PAGE, PATIENCE_MS, ROOT, SCREEN, click, reply, sees, useBrowser } from "./support.js";

const open = useBrowser();

/** Gives what `answer` makes of each question and the transcript, until a question matches. */
async function replyUntil(page, last, answer) {
  for (let turn = 0; turn < 200; turn++) {
    const question = await page.locator(".reply.asking").getAttribute("aria-label");
    if (last.test(question)) return;
    const log = await page.locator(".log").textContent();
    await reply(page, answer(question, log));
    await page.waitForFunction((old) => document.querySelector(".log").textContent !== old, log);
  }
  assert.fail("the game does not end");
}

/** Presses a key again and again, until the screen holds the text. */
async function pressUntil(page, key, text) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await page.locator(SCREEN).textContent()).match(text)) {
    assert.ok(Date.now() < deadline, `the screen never shows ${text}`);
    await page.keyboard.press(key);
  }
}

/** Walks through the last tunnel that was named, and the other two in turn, until it is fatal. */
function walker(tunnels) {
  let moves = 0;
  return (question, log) => {
    if (/S-M/.test(question)) return "M";
    if (/Y-N/.test(question)) return "N";
    return [...log.matchAll(tunnels)].at(-1)[1 + (Math.floor(++moves * 1.618) % 3)];
  };
}

const PLAYS = {
  async wumpus(page) {
    await replyUntil(page, /SAME SET-UP/, walker(/TUNNELS LEAD TO\D*(\d+)\D+(\d+)\D+(\d+)/g));
    await reply(page, "N");
    await sees(page, ".log", /YOU LOSE.*YOU ARE IN ROOM/);
  },
  async "wumpus-lite"(page) {
    await replyUntil(page, /Play again/, walker(/lead to\D*(\d+)\D+(\d+)\D+(\d+)/gi));
    await reply(page, "Y");
    await sees(page, ".log", /Play again.*Shoot or move/);
  },
  async robots(page) {
    await sees(page, SCREEN, "Level: 1");
    await page.keyboard.press("w");
    await sees(page, SCREEN, "Another game?");
    await sees(page, SCREEN, /player.*<- new/);
    await page.keyboard.press("y");
    await sees(page, SCREEN, "Score: 0");
  },
  async snake(page) {
    await sees(page, SCREEN, "Press any key");
    await page.keyboard.press("ArrowUp");
    await sees(page, SCREEN, /Another game.*Game over/s);
    await page.keyboard.press("y");
    await sees(page, SCREEN, "Press any key");
  },
  async invaders(page) {
    await sees(page, SCREEN, "Press Space to start");
    await pressUntil(page, "Space", "Wave 1");
    await pressUntil(page, "Space", /Score +[1-9]/);
    await pressUntil(page, "q", "Your name");
    await reply(page, "Ada");
    await sees(page, SCREEN, "Space plays again");
    await page.keyboard.press("Space");
    await page.locator(SCREEN, { hasNotText: "plays again" }).waitFor({ state: "attached" });
  },
  async blocks(page) {
    await sees(page, SCREEN, "HOLD");
    await pressUntil(page, "Space", "GAME OVER");
    await page.keyboard.press("Enter");
    await page.locator(SCREEN, { hasNotText: "GAME OVER" }).waitFor({ state: "attached" });
  },
};

for (const file of readdirSync(join(ROOT, "programs")).filter((name) => name.endsWith(".bas"))) {
  const game = file.replace(".bas", "");
  test(`${game} plays to its end, and into a second game`, async (t) => {
    const page = await open(t, `${PAGE}#view=write`);
    await click(page, game);
    await page.getByLabel("Seed").fill("6");
    await click(page, "Play");
    await PLAYS[game](page);
    assert.equal(await page.locator("#status").textContent(), "Running");
    assert.equal(await page.locator(".terminal .finding, #notice *").count(), 0);
  });
}
