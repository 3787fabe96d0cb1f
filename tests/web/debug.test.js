// The debugger.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, editorText, line, link, reply, sees, texts, useBrowser, write } from "./support.js";

const open = useBrowser();

async function command(page, text) {
  await page.getByLabel("A statement to run now").fill(text);
  await page.keyboard.press("Enter");
}

test("a run-time error points into the editor", async (t) => {
  const page = await open(t, link('10 DIM A(5)\n20 I=6:PRINT "é";A(I)'));
  await sees(page, ".log .error", "A(6) is out of range");
  await page.locator(".log").getByRole("button", { name: "Line 20" }).click();
  await page.locator("#editor").waitFor();
  await page.waitForFunction(() => {
    const parts = [...document.querySelectorAll(".failed-part")];
    return parts.map((part) => part.textContent).join("") === "A(I)";
  });
  await sees(page, "#variables tr", /^I\s*6$/);
  await command(page, "PRINT I*7");
  await sees(page, ".log .line", "42");
  await sees(page, "#status", "Failed");
  await command(page, "I=I/0");
  await sees(page, ".log .error", "zero");
  await sees(page, "#status", "Failed");
  await command(page, "I=2");
  await sees(page, "#variables tr", /^I\s*2$/);
});

const SUMS = `OPTION EXTENDED
total = 1
add 10
add 20
PRINT "Total"; total
SUB add(amount)
  SHARED total
  total = total + amount
END SUB`;

test("breakpoints, steps, variables and the call stack", async (t) => {
  const page = await open(t);
  await write(page, SUMS);
  await line(page, "add 10").click();
  await page.keyboard.press("F9");
  await click(page, "Run");
  await sees(page, "#status", "Paused before line 3");
  assert.deepEqual(await texts(page, ".paused-line"), ["add 10"]);
  await sees(page, "#variables tr", /^total\s*1$/i);

  await page.keyboard.press("F10");
  await sees(page, "#status", "Paused before line 4");
  await sees(page, "#variables .changed", /^total\s*11$/i);
  await click(page, "Step into");
  await sees(page, "#status", /Paused before line [78]/);
  await sees(page, "#variables tr", /^amount\s*20$/i);
  assert.match(
    (await texts(page, "#calls li")).join("|"),
    /^add, line [78]\|main program, line 4$/i,
  );
  await click(page, "Step out");
  await sees(page, "#status", "Paused before line 5");

  await page.getByLabel("A statement to run now").fill("total = total * 2");
  await page.keyboard.press("Enter");
  await sees(page, "#variables tr", /^total\s*62$/i);
  await click(page, "Continue");
  await sees(page, ".log", "Total 62");
});

test("a step passes over remarks", async (t) => {
  const page = await open(t);
  await write(page, "10 REM A\n20 X=1\n30 REM B\n40 REM C\n50 X=2");
  for (const number of [20, 50]) {
    await click(page, "Step");
    await sees(page, "#status", `Paused before line ${number}`);
  }
});

test("a breakpoint moves with its line, and can be set during a run", async (t) => {
  const page = await open(t);
  await write(page, '10 INPUT A\n20 PRINT "TWENTY"\n30 PRINT "THIRTY"');
  await page.locator("#editor.numbered").waitFor();
  await page.locator(".breakpoints .cm-gutterElement").nth(2).click();
  await line(page, "THIRTY").click();
  await page.keyboard.press("Home");
  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.type("25 REM");
  await click(page, "Run");
  await page.locator(".reply.asking").waitFor();
  await line(page, "TWENTY").click();
  await click(page, "Breakpoint");
  await reply(page, "1");
  await sees(page, "#status", "Paused before line 20");
  await click(page, "Continue");
  await sees(page, "#status", "Paused before line 30");
});

test("a loop or a question can be paused, and an edit ends the pause", async (t) => {
  const page = await open(t);
  await write(page, '10 INPUT "SIZE";S\n20 PRINT "LOOPING"\n30 GOTO 30');
  await click(page, "Run");
  await page.locator(".reply.asking").waitFor();
  await click(page, "Pause");
  await sees(page, "#status", "Paused before line 10");
  await click(page, "Continue");
  await reply(page, "5");
  await sees(page, ".log", "LOOPING");
  await click(page, "Pause");
  await sees(page, "#status", "Paused before line 30");

  await page.getByLabel("A statement to run now").fill("PRINT S*(");
  await page.keyboard.press("Enter");
  await page.locator(".log .error").waitFor();
  await line(page, "GOTO").click();
  await page.keyboard.type("0");
  await sees(page, "#status", "Stopped");
});

test("STOP pauses for a writer, and for a player ends the run and closes its files", async (t) => {
  const text = 'OPTION EXTENDED\nOPEN "f" FOR OUTPUT AS #1: PRINT #1, "ab"\nSTOP\nPRINT "AFTER"';
  const page = await open(t, link(text));
  await sees(page, "#status", "Ended");
  await click(page, "Files");
  await sees(page, "#file-list", "3 bytes");
  await click(page, "Close");

  await click(page, "Write");
  await click(page, "Run");
  await sees(page, "#status", "Paused");
  await click(page, "Continue");
  await sees(page, ".log", "AFTER");
});

test("a breakpoint on ELSE or CASE fires just when its branch is taken", async (t) => {
  const page = await open(t);
  await write(
    page,
    `OPTION EXTENDED
FOR i = 1 TO 3
  IF i <> 2 THEN
    a = 1
  ELSE
    a = 2
  END IF
  SELECT CASE i
    CASE 1, 2: a = 3
    CASE 3: a = 4
  END SELECT
NEXT`,
  );
  for (const text of ["ELSE", "CASE 3"]) {
    await line(page, text).click();
    await page.keyboard.press("F9");
  }
  await click(page, "Run");
  for (const [number, turn] of [
    [6, 2],
    [10, 3],
  ]) {
    await sees(page, "#status", `Paused before line ${number}`);
    await sees(page, "#variables tr", new RegExp(`^I${turn}$`));
    await click(page, "Continue");
  }
  await sees(page, "#status", "Ended");
});

test("a reply while stepping goes to the program", async (t) => {
  const page = await open(t);
  const text = "10 X=1\n20 INPUT A\n30 PRINT A";
  await write(page, text);
  await click(page, "Step");
  await sees(page, "#status", "Paused before line 10");
  await line(page, "PRINT").click();
  await page.keyboard.press("F10");
  await sees(page, "#status", "Paused before line 20");
  await page.keyboard.press("F10");
  await page.keyboard.type("57\n");
  await sees(page, "#variables tr", /^A57$/);
  assert.equal(await editorText(page), text);
});

test("each call shows its own locals, apart from globals of the same name", async (t) => {
  const page = await open(t);
  await write(
    page,
    `OPTION EXTENDED
n = 99
down 2, "a"
SUB down(n, path$)
  DIM seen(1): seen(1) = 10 * n
  IF n = 0 THEN STOP ELSE down n - 1, path$ + "b"
END SUB`,
  );
  await click(page, "Run");
  const rows = (n, path) => `In DOWNN${n}PATH$"${path}"SEEN(1)0, ${10 * n}In the main programN99`;
  await sees(page, "#variables", rows(0, "abb"));
  for (const [call, wanted] of [
    [2, rows(2, "a")],
    [1, rows(1, "ab")],
    [3, /^N99$/],
  ]) {
    await page.locator("#calls button").nth(call).click();
    await sees(page, "#variables", wanted);
  }
});

test("arrays open, with their subscripts, and stay open", async (t) => {
  const page = await open(t);
  await write(page, "10 DIM A(500),B(2,3):A(234)=7:B(1,2)=8:STOP\n20 A(234)=9:STOP");
  await click(page, "Run");
  for (const name of ["A(500)", "A(200) to (299)", "B(2,3)", "B(1,0) to (1,3)"])
    await click(page, name);
  await sees(page, "#variables tr", /^A\(234\)7$/);
  await sees(page, "#variables tr", /^B\(1,2\)8$/);
  await click(page, "Continue");
  await sees(page, "#variables .changed", /^A\(234\)9$/);
});

test("records open, alone and in arrays", async (t) => {
  const page = await open(t);
  await write(
    page,
    `OPTION EXTENDED
TYPE Ship
  name$
  hull
END TYPE
DIM flag AS Ship, fleet(2) AS Ship
flag.hull = 5: fleet(1).name$ = "Argo"
STOP`,
  );
  await click(page, "Run");
  for (const name of ["FLAG", "FLEET(2)", "FLEET(1)"]) await click(page, name);
  await sees(page, "#variables", 'FLAG"", 5.NAME$"".HULL5FLEET(2)3 records');
  await sees(page, "#variables", 'FLEET(1)"Argo", 0.NAME$"Argo".HULL0FLEET(2)');
});
