// The editor and the port.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PAGE, click, downloaded, drop, editorText, link, sees } from "./support.js";
import { SCREEN, line, texts, useBrowser, write } from "./support.js";

const open = useBrowser();

test("the colours come from the dialect's lexer", async (t) => {
  const page = await open(t);
  await write(page, '10 FORI=1TO9:PRINT"🦇é";SIN(I):REM IF');
  await sees(page, "#editor .t-comment", "REM IF");
  assert.deepEqual(await texts(page, "#editor .t-keyword"), ["FOR", "TO", "PRINT"]);
  assert.deepEqual(await texts(page, "#editor .t-string"), ['"🦇é"']);
  assert.deepEqual(await texts(page, "#editor .t-builtin"), ["SIN"]);

  await write(page, "OPTION EXTENDED\nmin = 1\nPRINT min; timer");
  await sees(page, "#editor .t-builtin", "timer");
  assert.deepEqual(await texts(page, "#editor .t-builtin"), ["timer"]);
});

test("a fault shows once its line is left, and one click fixes it", async (t) => {
  const page = await open(t);
  await write(page, "");
  await page.keyboard.type('10 PRINT "é🦇":PRNT 1\n20 GOTO 99');
  await sees(page, "#faults", "Line 10");
  // The same check has found the fault in line 20, on which the cursor still is.
  await page.keyboard.type(":X=1");
  await page.keyboard.press("ControlOrMeta+Home");
  await sees(page, "#faults", "Line 20");
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("+");
  await page.locator("#faults li", { hasText: "Line 20" }).first().waitFor({ state: "detached" });
  assert.deepEqual(await texts(page, ".cm-lintRange-error"), ["PRNT"]);

  await page
    .locator("#faults li", { hasText: "PRNT" })
    .getByRole("button", { name: "Fix" })
    .click();
  assert.equal(await editorText(page), '10 PRINT "é🦇":PRINT 1\n20 GOTO 99:X=1+');
});

test("there is help for the word under the cursor", async (t) => {
  const page = await open(t);
  await write(page, '10 PRINT MID$("ABC",2)');
  await page.locator("#editor .t-builtin").click();
  await sees(page, "#help b", "MID$(");
});

test("Ctrl-Enter runs, and leaves the editor only for a question", async (t) => {
  const page = await open(t);
  await write(page, "10 PRINT 6*7");
  await page.keyboard.press("Control+Enter");
  await sees(page, "#status", "Ended");
  await page.keyboard.type(":INPUT A:PRINT 2*A");
  await page.keyboard.press("Control+Enter");
  await page.locator(".reply.asking").waitFor();
  await page.keyboard.type("50\n");
  await sees(page, ".log", "100");
  assert.equal(await editorText(page), "10 PRINT 6*7:INPUT A:PRINT 2*A");
});

test("keys for a game never reach its listing, and Ctrl-C stops it", async (t) => {
  const page = await open(t);
  const text = "OPTION EXTENDED\nSLEEP 0.3\nCLS: PRINT INKEY$(-1); INKEY$(-1)\nSLEEP 1E6";
  await write(page, text);
  await page.keyboard.press("Control+Enter");
  await page.keyboard.type("xy");
  await sees(page, SCREEN, "xy");
  await page.keyboard.press("Control+c");
  await sees(page, "#status", "Stopped");
  await page.keyboard.type("z");
  assert.equal(await editorText(page), text);

  await write(page, "10 GOTO 10");
  await page.keyboard.press("Control+Enter");
  await sees(page, "#status", "Running");
  await line(page, "GOTO").click();
  await page.keyboard.press("Control+c");
  await sees(page, "#status", "Stopped");
});

test("a program that is picked runs in Play, and not before", async (t) => {
  const page = await open(t, `${PAGE}#view=write`);
  for (const [view, game, where, text] of [
    ["Write", "robots", SCREEN, "Level: 1"],
    ["Port", "wumpus", ".log", "INSTRUCTIONS"],
  ]) {
    await click(page, view);
    await click(page, game);
    await sees(page, "#editor .t-keyword", /./);
    assert.equal(await page.locator("#status").textContent(), "");
    await click(page, "Play");
    await sees(page, where, text);
  }
});

test("CHAIN runs another of the user's programs, but not for a link", async (t) => {
  const page = await open(t);
  await drop(page, "part2.bas", '10 PRINT "SECOND PART"');
  await sees(page, ".log", "SECOND PART");
  const text = '10 PRINT "FIRST PART"\n20 CHAIN "PART2"';
  await page.goto(link({ text, dialect: "dec" }));
  await sees(page, ".log .error", "CHAIN finds no program");
  await drop(page, "part1.bas", text);
  await sees(page, '#programs [aria-current="true"]', "part1");
  await page.locator("#dialect").selectOption("dec");
  await sees(page, ".log", "FIRST PARTSECOND PART");
});

test("the port's lines and the BASIC's are linked, and it can be downloaded", async (t) => {
  const page = await open(t, `${link('10 PRINT "ALPHA"\n20 PRINT "BETA"')}&view=port`);
  await sees(page, "#editor", "BETA");
  for (const [language, extension, sign] of [
    ["Rust", ".rs", "fn main()"],
    ["Python", "_port.py", "def main()"],
    ["Python, idiomatic", "_port.py", 'print("BETA")'],
  ]) {
    await page.getByLabel("Language").selectOption({ label: language });
    await sees(page, "#port", sign);
    await line(page, "BETA").click();
    await sees(page, "#port .linked-line", '"BETA"');
    await page.locator("#port .cm-line", { hasText: '"ALPHA"' }).click();
    await sees(page, "#editor .linked-line", "ALPHA");

    const file = await downloaded(t, page, "Download");
    assert.equal(file.name, `sent${extension}`);
    assert.ok(file.text.includes(sign) && file.text.includes('"BETA"'));
  }
});

test("a listing that cannot be ported says why", async (t) => {
  const page = await open(t, `${PAGE}#view=port`);
  await write(page, "OPTION EXTENDED\nGOTO nowhere");
  await click(page, "Port");
  await sees(page, "#refusals", "nowhere");
  assert.ok(await page.locator("#download-port").isDisabled());
});

test("a declaration and an ELSE light their lines of the port", async (t) => {
  const text =
    "OPTION EXTENDED\nCONST LIMIT = 3\nINPUT n\nIF n > LIMIT THEN\nPRINT 1\nELSE\nPRINT 2\nEND IF";
  const page = await open(t, `${link(text)}&view=port`);
  await page.getByLabel("Language").selectOption("idiomatic");
  await sees(page, "#port", "print(");
  for (const [basic, python] of [
    ["CONST", /^LIMIT = 3/],
    ["ELSE", /else:/],
  ]) {
    await line(page, basic).click();
    await sees(page, "#port .linked-line", python);
  }
});

test("the Port view lists a listing's traps, and Write does not", async (t) => {
  const text = "10 INPUT N\n20 FOR I=1 TO N:PRINT I:NEXT\n30 GOTO 99";
  const page = await open(t, `${link(text)}&view=port`);
  await sees(page, "#faults .note", "Line 20");
  await click(page, "Write");
  await page.locator("#faults .note").first().waitFor({ state: "detached" });
  await sees(page, "#faults .error", "Line 30");
});
