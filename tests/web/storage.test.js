// No action loses the user's text.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PAGE, click, downloaded, drop, editorText, link, sees } from "./support.js";
import { CHROMIUM_ONLY, retype, texts, useBrowser, write } from "./support.js";

const open = useBrowser();
const MINE = '10 PRINT "MINE"';
const COUNTS_RUNS = `OPTION EXTENDED
OPEN "runs" FOR APPEND AS #1: PRINT #1, "x";: CLOSE
OPEN "runs" FOR INPUT AS #1: LINE INPUT #1, runs$
PRINT "<"; runs$; ">"`;

const ownNames = (page) => texts(page, "#programs .own");

async function rename(page, name) {
  await page.getByLabel("Name of the program").selectText();
  await page.keyboard.type(`${name}\n`);
}

async function twoTabs(t) {
  const first = await open(t);
  await write(first, MINE);
  const second = await first.context().newPage();
  await second.goto(first.url());
  await sees(second, "#editor", "MINE");
  return [first, second];
}

function fillStorage(page) {
  return page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size > 0; key++) {
      try {
        localStorage.setItem(String(key), "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
}

test("work outlasts a game, a link, a file of the same name and a reload", async (t) => {
  const page = await open(t);
  await write(page, MINE);
  await page.reload();
  await sees(page, "#editor", "MINE");

  await click(page, "wumpus");
  await page.goto(link({ name: "sent", text: '10 PRINT "LINKED"' }));
  await sees(page, ".log", "LINKED");
  await drop(page, "untitled.bas", '10 PRINT "DROPPED"');
  await sees(page, ".log", "DROPPED");
  await page.reload();
  await click(page, "untitled");
  await sees(page, ".log", "MINE");
  await click(page, "untitled 2");
  await sees(page, ".log", "DROPPED");
});

test("editing a game makes a copy, and undo outlasts a visit to another program", async (t) => {
  const page = await open(t, `${PAGE}#view=write`);
  await page.locator("#editor .cm-content").focus();
  await page.keyboard.type("5 REM MINE\n");
  await click(page, "wumpus");
  assert.match(await editorText(page), /^10 REM HUNT/);
  await click(page, "wumpus 2");
  assert.match(await editorText(page), /^5 REM MINE\n10 REM HUNT/);
  await page.locator("#editor .cm-content").focus();
  await page.keyboard.press("ControlOrMeta+z");
  assert.doesNotMatch(await editorText(page), /^5 REM MINE\n/);
});

test("two tabs keep in step, so neither runs or downloads old text", async (t) => {
  const [first, second] = await twoTabs(t);
  await retype(second, '10 PRINT "SECOND"');
  await rename(second, "lander");
  await first.bringToFront();
  await sees(first, "#programs", "lander");
  await click(first, "Run");
  await sees(first, ".log", "SECOND");
  await retype(first, '10 PRINT "FIRST"');
  await sees(second, "#editor", "FIRST");
  assert.deepEqual(await ownNames(second), ["lander"]);
  await click(first, "Share");
  assert.equal((await downloaded(t, first, "Download")).text, '10 PRINT "FIRST"\n');
});

test("a tab hears that another has deleted its program, and can bring it back", async (t) => {
  const [first, second] = await twoTabs(t);
  second.once("dialog", (dialog) => dialog.accept());
  await click(second, "Delete");
  await first.bringToFront();
  await sees(first, "#notice", "Another tab has deleted untitled");
  assert.deepEqual(await ownNames(first), []);
  await click(first, "Bring it back");
  await sees(first, "#editor", "MINE");
  await sees(second, "#programs", "untitled");
});

test("a change that a tab has not yet heard of is neither deleted nor overwritten", async (t) => {
  const page = await open(t);
  await write(page, MINE);
  // A tab gets no event for its own writes.
  const changeUnheard = (from, to) =>
    page.evaluate(
      ([from, to]) => {
        const key = Object.keys(localStorage).find((key) => localStorage[key].includes(from));
        localStorage[key] = localStorage[key].replace(from, to);
      },
      [from, to],
    );
  await changeUnheard("MINE", "NEWER");
  page.once("dialog", (dialog) => dialog.accept());
  await click(page, "Delete");
  await sees(page, "#notice", "so it was not deleted");
  await sees(page, "#editor", "NEWER");

  await changeUnheard("NEWER", "NEWEST");
  await retype(page, '10 PRINT "HERE"');
  await sees(page, "#notice", "Another tab has changed untitled, so this is now untitled 2");
  await click(page, "untitled");
  await sees(page, "#editor", "NEWEST");
  await click(page, "untitled 2");
  await sees(page, "#editor", "HERE");
});

test("a friend's link outlasts a visit to another program and a reload", async (t) => {
  const page = await open(t, link('10 PRINT "FRIEND"'));
  await sees(page, ".log", "FRIEND");
  await click(page, "wumpus");
  await click(page, "sent");
  await page.reload();
  await sees(page, ".log", "FRIEND");
});

test("names never repeat, and a file is taken in once", async (t) => {
  const page = await open(t);
  for (let time = 0; time < 3; time++) {
    await click(page, "robots");
    await drop(page, "Wumpus.bas", MINE);
    await sees(page, '#programs [aria-current="true"]', "Wumpus 2");
  }
  await drop(page, "Apollo 11.bas", '10 PRINT "ONE"');
  await sees(page, ".log", "ONE");
  await drop(page, "Apollo 11.bas", '10 PRINT "TWO"');
  await sees(page, ".log", "TWO");
  await write(page, "");
  await rename(page, "apollo 11");
  await sees(page, "#notice", "The name apollo 11 is taken");
  assert.deepEqual(await ownNames(page), [
    "Apollo 11",
    "Apollo 11 (2)",
    "apollo 11 (3)",
    "Wumpus 2",
  ]);
});

test("a program can be renamed, and is deleted only after a question", async (t) => {
  const page = await open(t);
  await write(page, MINE);
  await rename(page, "lander");
  page.once("dialog", (dialog) => dialog.dismiss());
  await click(page, "Delete");
  await page.reload();
  await sees(page, "#programs", "lander");
  page.once("dialog", (dialog) => dialog.accept());
  await click(page, "Delete");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
  assert.doesNotMatch(await sees(page, "#programs", "wumpus"), /lander/);
});

test("full storage is reported for just as long as work is unsaved", CHROMIUM_ONLY, async (t) => {
  const page = await open(t);
  await fillStorage(page);
  const text = 'OPTION EXTENDED\nOPEN "f" FOR OUTPUT AS #1: PRINT #1, "score": CLOSE';
  await write(page, text);
  await sees(page, "#unsaved", "untitled is not saved, because the browser's storage is full");
  const backup = JSON.parse((await downloaded(t, page, "Download all")).text);
  assert.equal(backup.programs[0].text, text);

  await click(page, "wumpus");
  await sees(page, "#unsaved", "untitled is not saved");
  await click(page, "untitled");
  await click(page, "Run");
  await sees(page, ".log .error", "storage is full");
  assert.equal(await editorText(page), text);

  const [question] = await Promise.all([
    page.waitForEvent("dialog"),
    page.close({ runBeforeUnload: true }),
  ]);
  assert.equal(question.type(), "beforeunload");
  await question.dismiss();

  await page.evaluate(() => localStorage.clear());
  await retype(page, MINE);
  await page.locator("#unsaved:empty").waitFor({ state: "attached" });
});

test("the first save asks the browser to keep its storage", CHROMIUM_ONLY, async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    navigator.storage.persist = async () => (window.asked = (window.asked ?? 0) + 1);
  });
  await write(page, MINE);
  assert.equal(await page.evaluate(() => window.asked), 1);
});

test("one download holds all the work, and Open takes it back without replacing any", async (t) => {
  const page = await open(t);
  await write(page, COUNTS_RUNS);
  await click(page, "Run");
  await sees(page, ".log", "<x>");
  await page.evaluate(() => (localStorage["retrobasic/files/game-snake"] = '[["best"," 9 "]]'));
  await click(page, "Share");
  const backup = await downloaded(t, page, "Download all");

  const fresh = await open(t);
  await drop(fresh, backup.name, backup.text.slice(0, -9));
  await sees(fresh, "#notice", "it is not a whole backup");
  await drop(fresh, backup.name, backup.text);
  await sees(fresh, "#notice", "Restored 1 program.");
  await click(fresh, "untitled");
  await sees(fresh, ".log", "<xx>");
  await drop(fresh, backup.name, backup.text);
  await sees(fresh, "#notice", /Restored 0 programs.*the backup's is now runs\.2/);
  await click(fresh, "Run");
  await sees(fresh, ".log", "<xxx>");
  await click(fresh, "snake");
  await click(fresh, "Files");
  await sees(fresh, "#file-list", "best");
});

test("what the first release stored, and its links, still open", async (t) => {
  const released = JSON.parse(readFileSync(new URL("released.json", import.meta.url)));
  const page = await open(t);
  await page.evaluate((stored) => Object.assign(localStorage, stored), released.storage);
  await page.reload();
  await click(page, "mine");
  await sees(page, ".log", "<éé>own");
  await page.goto(PAGE + released.link);
  await sees(page, ".log", "<éé>sent");
});

test("a run waits while another tab has its files", CHROMIUM_ONLY, async (t) => {
  const page = await open(t);
  await write(page, COUNTS_RUNS);
  await page.evaluate(async () => {
    const id = new URLSearchParams(location.hash.slice(1)).get("open");
    const key = `retrobasic/files/${id}`;
    const holdUntilWanted = async (locked) => {
      locked();
      while ((await navigator.locks.query()).pending.length === 0);
      localStorage[key] = '[["runs","other"]]';
    };
    await new Promise((locked) => navigator.locks.request(key, () => holdUntilWanted(locked)));
  });
  await click(page, "Run");
  await sees(page, ".log", "<otherx>");
});
