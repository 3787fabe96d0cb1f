// Playing: the transcript, the grid, keys, files and stopping.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { PAGE, PAGE_FILE, SCREEN, settle } from "./support.js";
import { click, downloaded, drop, link, reply, sees, useBrowser } from "./support.js";

const open = useBrowser();

const SHOWS_KEYS = `OPTION EXTENDED
CLS: CURSOR 1, 1: PRINT "Keys:";
WHILE 1
  key$ = INKEY$(-1)
  IF ASC(key$) < 33 THEN key$ = "#" + MID$(STR$(ASC(key$)), 2)
  PRINT " "; key$;
WEND`;

test("the page is one small file", () => {
  assert.ok(statSync(PAGE_FILE).size < 3_000_000);
});

test("it opens on Wumpus, which can be played by keyboard alone", async (t) => {
  const page = await open(t);
  const question = page.getByRole("textbox", { name: "INSTRUCTIONS (Y-N)?" });
  await question.waitFor();
  await page.keyboard.type("n\n");
  await page.getByRole("textbox", { name: "SHOOT OR MOVE (S-M)?" }).waitFor();
  const log = await page.getByRole("log", { name: "Output" }).textContent();
  assert.match(log, /^INSTRUCTIONS \(Y-N\)\? n.*HUNT THE WUMPUS.*YOU ARE IN ROOM \d+/);

  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await sees(page, "#status", "Stopped");
});

test("Robots takes arguments and keys, and a seed repeats a game", async (t) => {
  const page = await open(t, `${PAGE}#open=game-robots`);
  await sees(page, SCREEN, "Level: 1");
  await page.getByLabel("Seed").fill("7");
  const start = async () => {
    await page.getByLabel("Arguments").fill("-a 4");
    await page.keyboard.press("Enter");
    return sees(page, SCREEN, "Level: 4");
  };
  const first = await start();
  await page.keyboard.press("q");
  await sees(page, SCREEN, "Really quit?");

  await page.getByLabel("Arguments").fill("--version");
  await click(page, "Run");
  await sees(page, "#status", "Ended");
  await page.locator(SCREEN).evaluate((text) => (text.textContent = ""));
  assert.equal(await start(), first);
});

test("arguments may be quoted, and a bad seed is explained", async (t) => {
  const text = 'OPTION EXTENDED\nPRINT ARGC; ARG$(1); "|"; ARG$(2)';
  const page = await open(t, link({ text, arguments: ' "two words"  -x' }));
  await sees(page, ".log", "2 two words|-x");
  await page.getByLabel("Seed").fill("lucky");
  await click(page, "Run");
  await sees(page, ".log", "the seed is lucky, and must be a whole number");
});

test("Enter in an option starts a run, and is not its first reply", async (t) => {
  const page = await open(t, link('OPTION EXTENDED\nPRINT ARG$(1)\nINPUT a$\nPRINT "["; a$; "]"'));
  await page.locator(".reply.asking").waitFor();
  await page.getByLabel("Arguments").fill("again");
  await page.keyboard.press("Enter");
  await sees(page, ".log", "again");
  await page.keyboard.type("mine\n");
  assert.match(await sees(page, ".log", "]"), /\[mine\]/);
});

test("the dialect is detected, and can be chosen", async (t) => {
  const page = await open(t, link('10 PRINT "TRUTH";1=1'));
  await sees(page, ".log", "TRUTH-1");
  await sees(page, "#dialect", "automatic: ms");
  await page.locator("#dialect").selectOption("hp");
  await sees(page, ".log", "TRUTH 1");
});

test("keys have their BASIC names, and Tab leaves a game", async (t) => {
  const page = await open(t, link(SHOWS_KEYS));
  await sees(page, SCREEN, "Keys:");
  for (const key of ["a", "Shift+B", "ArrowUp", "PageDown", "F2", "Escape", "Enter", "Space"]) {
    await page.keyboard.press(key);
  }
  await sees(page, SCREEN, "Keys: a B UP PAGEDOWN F2 #27 #13 #32");
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.id), "run");
  // A key that means nothing to a button goes back to the game.
  await page.keyboard.press("ArrowLeft");
  await page.locator("h1").click();
  await page.keyboard.press("z");
  await sees(page, SCREEN, "#32 LEFT z");
});

test("the grid has colours, solid blocks and INPUT", async (t) => {
  const text = `OPTION EXTENDED
CLS: CURSOR 1, 1: COLOR 15: PRINT "██";: COLOR 7, 0: PRINT " ";: COLOR
CURSOR 3, 1: INPUT "Name"; n$: PRINT "Hello "; n$`;
  const page = await open(t, link(text));
  await reply(page, "Ada");
  await sees(page, SCREEN, "Name? Ada Hello Ada");
  const colours = await page.locator(".face canvas").evaluate((canvas) => {
    const cell = canvas.width / 80;
    const { data } = canvas.getContext("2d").getImageData(0, 0, 3 * cell, 1);
    return [0, cell - 1, cell, 2 * cell - 1, 2 * cell].map((x) => data[4 * x]);
  });
  assert.deepEqual(colours, [255, 255, 255, 255, 0]);
});

test("a TRS-80 has its own screen, with six blocks in a cell", async (t) => {
  const page = await open(t, link({ text: "10 CLS:SET(0,0):SET(1,2)", dialect: "trs80" }));
  await sees(page, "#status", "Ended");
  assert.equal((await page.locator(SCREEN).textContent()).split("\n").length, 16);
  const lit = await page.locator(".face canvas").evaluate((canvas) => {
    const [width, height] = [canvas.width / 128, canvas.height / 48];
    const isLit = (x, y) =>
      canvas.getContext("2d").getImageData((x + 0.5) * width, (y + 0.5) * height, 1, 1).data[1] >
      99;
    return [0, 1, 2].map((y) => [0, 1].map((x) => (isLit(x, y) ? "#" : ".")).join(""));
  });
  assert.deepEqual(lit, ["#.", "..", ".#"]);
});

test("replies may be typed ahead or pasted", async (t) => {
  const page = await open(t, link('10 INPUT A$:INPUT B$:INPUT C$:PRINT A$;"+";B$;"+";C$'));
  await page.locator(".reply.asking").evaluate((input) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", "ONE\r\nTWO\n");
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await page.keyboard.type("THREE\n");
  await sees(page, ".log", "ONE+TWO+THREE");
});

test("a dropped file runs, however it was saved", async (t) => {
  const page = await open(t);
  await drop(
    page,
    "notepad.bas",
    Buffer.from('\ufeff10 PRINT "FROM"\r\n20 PRINT 6*7\r\n', "utf16le"),
  );
  await sees(page, ".log", "FROM 42");
  await drop(page, "CPM.BAS", '10 PRINT "PADDED"\r\n\x1a\x1a\0\0');
  await sees(page, ".log", "PADDED");
  await drop(page, "photo.png", Buffer.from([0x89, 0x50, 0, 0, 0, 1]));
  await sees(page, "#notice", "photo.png was not opened: this is a binary");
  await drop(page, "huge.bas", "10 REM\n".repeat(200_000));
  await sees(page, "#notice", "huge.bas was not opened: it is over the limit of 1 MB");
});

test("files last across reloads, and can be downloaded and deleted", async (t) => {
  const text = `OPTION EXTENDED
OPEN "visits" FOR APPEND AS #1: PRINT #1, "é": CLOSE
OPEN "visits" FOR INPUT AS #1
WHILE NOT EOF(1): LINE INPUT #1, s$: all$ = all$ + s$: WEND
PRINT "<"; all$; ">"`;
  const page = await open(t, link(text));
  await sees(page, ".log", "<é>");
  await page.reload();
  await sees(page, ".log", "<éé>");

  await click(page, "Files");
  assert.equal((await downloaded(t, page, "Download")).text, "é\né\n");
  page.on("dialog", (dialog) => dialog.accept());
  await page.locator("#file-list").getByRole("button", { name: "Delete" }).click();
  await sees(page, "#files-note", "no files yet");
  await page.setInputFiles("#data-chooser", {
    name: "visits",
    mimeType: "text/plain",
    buffer: Buffer.from("\ufeffgiven\r\n"),
  });
  await sees(page, "#file-list", "visits");
  await page.reload();
  await sees(page, ".log", "<givené>");
});

const RUNAWAYS = {
  "a silent loop": ['10 PRINT "GO"\n20 GOTO 20', ".log"],
  "endless lines": ['10 PRINT "GO"\n20 GOTO 10', ".log"],
  "an endless line": ['OPTION EXTENDED\nWHILE 1: PRINT "GO"; STRING$(5000, "x");: WEND', ".log"],
  "endless colours": ['10 COLOR RND(1)*15:PRINT "GO";:BEEP:GOTO 10', ".log"],
  "endless drawing": ['10 CURSOR 1,1:PRINT "GO";RND(1):GOTO 10', SCREEN],
  "a long sleep": ['10 PRINT "GO":SLEEP 1E9:PRINT "WOKE"', ".log"],
  "a poll": ['10 PRINT "GO"\n20 IF INKEY$="" THEN 20', ".log"],
};
for (const [name, [text, where]] of Object.entries(RUNAWAYS)) {
  test(`Stop ends ${name}`, async (t) => {
    const page = await open(t, link(text));
    await sees(page, where, "GO");
    await click(page, "Stop");
    await sees(page, "#status", "Stopped");
  });
}

test("the transcript keeps only its last lines", async (t) => {
  const page = await open(t, link("10 FOR I=1 TO 50000:PRINT I:NEXT"));
  await sees(page, "#status", "Ended");
  const lines = await page.locator(".line").allTextContents();
  assert.deepEqual([lines.length, lines[0], lines.at(-1)], [1000, " 49001 ", " 50000 "]);
});

test("a program cannot fill the memory or the storage", async (t) => {
  const page = await open(t, link("OPTION EXTENDED\nDIM a(5000, 5000)"));
  await sees(page, ".log .error", "128 MB");
  await page.goto(
    link(`OPTION EXTENDED
WHILE 1: OPEN "f" FOR APPEND AS #1: PRINT #1, STRING$(30000, "x"): CLOSE: WEND`),
  );
  await sees(page, ".log .error", "256 KB in all");
});

test("F5 stays with the browser, and the focus can be seen", async (t) => {
  const page = await open(t, link('10 PRINT "GO"\n20 IF INKEY$="" THEN 20'));
  await sees(page, ".log", "GO");
  const outline = () =>
    page.locator(".transcript").evaluate((it) => getComputedStyle(it).outlineStyle);
  assert.equal(await outline(), "solid");
  const isLeft = await page
    .locator(".reply")
    .evaluate((input) =>
      input.dispatchEvent(
        new KeyboardEvent("keydown", { key: "F5", bubbles: true, cancelable: true }),
      ),
    );
  assert.ok(isLeft);
  await page.keyboard.press("Tab");
  assert.equal(await outline(), "none");
});

test("a game stands still behind a dialog", async (t) => {
  const text = `OPTION EXTENDED
DO
  CLS: PRINT "Frame"; n: n = n + 1: k$ = INKEY$(0.01)
LOOP`;
  const page = await open(t, link(text));
  await sees(page, SCREEN, "Frame");
  await click(page, "Files");
  const frame = async () => Number(/\d+/.exec(await page.locator(SCREEN).textContent()));
  const before = await frame();
  // It is time itself that is on trial here. One slice may have been under way.
  await page.waitForTimeout(500);
  assert.ok((await frame()) <= before + 1);
  await click(page, "Close");
  await page.waitForFunction(
    ([where, least]) => /\d+/.exec(document.querySelector(where).textContent) > least,
    [SCREEN, before + 1],
  );
});

test("a CP/M game's escape sequences are obeyed", async (t) => {
  const text = `10 E$=CHR$(27)+"["
20 PRINT E$;"2J";E$;"H";E$;"31mRED";E$;"0m":INPUT A$
30 PRINT E$;"3;5HTHERE";E$;"1;2H";E$;"K";E$;"4;1H";:INPUT B$:PRINT "<";B$;">"`;
  const page = await open(t, link(text));
  await sees(page, ".log .line span", /^RED$/);
  assert.equal(await page.locator(".log").textContent(), "RED? ");
  await reply(page, "A");
  await sees(page, SCREEN, "THERE");
  await reply(page, "B");
  await sees(page, "#status", "Ended");
  assert.equal((await page.locator(SCREEN).textContent()).trim(), "R\n? A\n    THERE\n? B\n<B>");
});

test("what is printed before the first INKEY$ can be read", async (t) => {
  for (const more of ["", 'COLOR 4: PRINT "Now": ']) {
    const text = `OPTION EXTENDED\nPRINT "Press a key"\n${more}k$ = INKEY$(-1)\nCLS: PRINT "Board": SLEEP 1E6`;
    const page = await open(t, link(text));
    await (more ? sees(page, SCREEN, "Now") : sees(page, ".log", "Press"));
    await settle(page);
    const shown = page.locator(".terminal :text('Press a key'):visible");
    assert.equal(await shown.count(), 1);
    await page.keyboard.press("x");
    await sees(page, SCREEN, "Board");
    assert.equal(await shown.count(), 0);
  }
});

test("the transcript can be scrolled back while it prints", async (t) => {
  const page = await open(t, link("10 FOR I=1 TO 1E9:PRINT I:IF I>100 THEN SLEEP .05\n20 NEXT"));
  await sees(page, ".log", " 101 ");
  const transcript = page.locator(".transcript");
  await transcript.hover();
  await page.mouse.wheel(0, -100_000);
  // If a line comes during that turn of the wheel, the browser stops one line short of the top.
  await page.waitForFunction(() => document.querySelector(".transcript").scrollTop < 500);
  await page.mouse.wheel(0, -100_000);
  await page.waitForFunction(() => document.querySelector(".transcript").scrollTop === 0);
  const count = await page.locator(".line").count();
  await page
    .locator(".line")
    .nth(count + 3)
    .waitFor({ state: "attached" });
  assert.equal(await transcript.evaluate((it) => it.scrollTop), 0);
});

test("no note names a flag of the command", async (t) => {
  const page = await open(t, link('10 PRINT@ 4,"A":DIM A(9000,9000)'));
  await sees(page, ".terminal .error", "128 MB");
  await click(page, "Write");
  await sees(page, "#faults", "Dialect");
  assert.doesNotMatch(await page.locator("main").textContent(), /--[a-z]/);
});

test("a browser that is too old is told so", async (t) => {
  const context = (await open(t)).context();
  await context.addInitScript(() => delete String.prototype.toWellFormed);
  const page = await context.newPage();
  await page.goto(PAGE);
  await sees(page, "body", /^This browser is too old/);
});
