// Links, exports and downloads, and what a stranger's listing cannot do.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { PAGE, click, downloaded, editorText, link, reply, sees } from "./support.js";
import { CHROMIUM_ONLY, PAGE_FILE, drop, texts, useBrowser, write } from "./support.js";

const open = useBrowser();

const MARKUP = `</script><!--<script>document.title='x'</script><img src=x onerror=alert(1)>{{player}}$&`;

const COUNTS_RUNS = `OPTION EXTENDED
ON ERROR GOTO first
OPEN "runs" FOR INPUT AS #1: INPUT #1, runs: CLOSE
first:
OPEN "runs" FOR OUTPUT AS #1: PRINT #1, runs + 1: CLOSE
PRINT "Run"; runs + 1; "!"`;

test("a link carries the listing and its options to another browser", async (t) => {
  const page = await open(t);
  const text = 'OPTION EXTENDED\nPRINT "Grüße 🦇 "; ARG$(1)';
  await write(page, text);
  await page.getByLabel("Arguments").fill("friend");
  await click(page, "Share");
  await sees(page, "#link-note", "works only here");
  const friend = await open(t, await page.locator("#link").inputValue());
  await sees(friend, ".log", "Grüße 🦇 friend");
  await click(friend, "Write");
  assert.equal(await editorText(friend), text);

  const file = await downloaded(t, page, "Download");
  assert.deepEqual([file.name, file.text], ["untitled.bas", `${text}\n`]);
});

test("on a static host, the page asks for nothing but itself", CHROMIUM_ONLY, async (t) => {
  const asked = [];
  const host = createServer((request, response) => {
    asked.push(request.url);
    response.setHeader("Content-Type", "text/html").end(readFileSync(PAGE_FILE));
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  t.after(() => host.close());
  const address = `http://127.0.0.1:${host.address().port}/basic/`;

  const page = await open(t, address, { permissions: ["clipboard-read", "clipboard-write"] });
  await write(page, '10 PRINT "HOSTED"');
  await click(page, "Share");
  await click(page, "Copy");
  await sees(page, "#copy-link", "Copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  await sees(await open(t, copied), ".log", "HOSTED");
  assert.deepEqual(asked, ["/basic/", "/basic/"]);
});

test("an exported game plays by itself", async (t) => {
  const page = await open(t, `${PAGE}#open=game-robots`);
  await click(page, "Share");
  const file = await downloaded(t, page, "Export");
  assert.equal(file.name, "robots.html");
  assert.ok(file.text.length < 1_500_000 && !file.text.includes("cm-editor"));

  const game = await open(t, file.address);
  await sees(game, ".face pre", "Level: 1");
  await game.keyboard.press("q");
  await sees(game, ".face pre", "Really quit?");
  await click(game, "Stop");
  await sees(game, "#status", "Stopped");
});

test(
  "an exported game keeps files of its own, and so does its next export",
  CHROMIUM_ONLY,
  async (t) => {
    const page = await open(t, link(COUNTS_RUNS));
    await sees(page, ".log", "Run 1 !");
    await click(page, "Share");
    await page.getByRole("checkbox", { name: "runs" }).uncheck();
    const [first, second] = [
      await downloaded(t, page, "Export"),
      await downloaded(t, page, "Export"),
    ];
    await page.goto(first.address);
    await sees(page, ".log", "Run 1 !");
    await page.reload();
    await sees(page, ".log", "Run 2 !");
    await click(page, "Play again");
    await sees(page, ".log", "Run 3 !");
    await page.goto(second.address);
    await sees(page, ".log", "Run 4 !");
  },
);

test("a link and an export carry the program's files and what it chains to", async (t) => {
  const page = await open(t);
  await drop(page, "secret.bas", '10 PRINT "SECRET"');
  await drop(page, "end.bas", '10 OPEN "I",1,"MAP":LINE INPUT #1,A$:PRINT A$;"é"');
  await drop(page, "middle.bas", '10 CHAIN "END.BAS"');
  await sees(page, ".log .error", "MAP");
  await write(page, '10 OPEN "I",1,"MAP":CLOSE:CHAIN "MIDDLE"\n20 CHAIN "LOST"');
  await page.evaluate(() => {
    const id = new URLSearchParams(location.hash.slice(1)).get("open");
    localStorage[`retrobasic/files/${id}`] = '[["MAP","CAVES"]]';
  });
  await click(page, "Share");
  await sees(page, "#attachment-list", "a program called lost, which is not in this browser");
  assert.deepEqual(await texts(page, "#attachment-list label"), [
    " MAP",
    " end.bas",
    " middle.bas",
  ]);
  const addresses = [
    await page.locator("#link").inputValue(),
    (await downloaded(t, page, "Export")).address,
  ];
  for (const address of addresses) await sees(await open(t, address), ".log", "CAVESé");
});

const AS_FOUND = {
  "a chosen dialect": ['10 PRINT "<";1=1;">"', "<1>", "apple"],
  "a tokenised file": [
    Buffer.from("ff01010a0091223c223b1d6f1203773b223e22000000", "hex"),
    "< .001 >",
  ],
  "code page 437": [Buffer.from('10 PRINT "<\xcd\xcd\xcd";CHR$(205);">"', "latin1"), "<════>"],
  "Latin-1": [Buffer.from('10 PRINT "<caf\xe9>"', "latin1"), "<café>"],
};
for (const [kind, [content, printed, dialect]] of Object.entries(AS_FOUND)) {
  test(`a download runs as the page did, for ${kind}`, CHROMIUM_ONLY, async (t) => {
    const page = await open(t);
    await drop(page, "found.bas", content);
    await sees(page, ".log", ">");
    if (dialect) await page.locator("#dialect").selectOption(dialect);
    await sees(page, ".log", printed);
    await click(page, "Share");
    const { text } = await downloaded(t, page, "Download");
    await sees(await open(t, link(text)), ".log", printed);
  });
}

test("punctuation after a link does not spoil it", async (t) => {
  const page = await open(t, `${link('10 PRINT "ONE"')}.`);
  await sees(page, ".log", "ONE");
  await page.goto(`${link('10 PRINT "TWO"')}&view=write),`);
  await sees(page, "body[data-view=write] #editor", "TWO");
});

test("markup in a listing stays text, in the page and in an export", async (t) => {
  const text = `10 PRINT "${MARKUP}"\n20 INPUT A$\n30 ${MARKUP}`;
  const page = await open(t, link({ name: MARKUP, text, arguments: MARKUP }));
  const staysText = async () => {
    await reply(page, MARKUP);
    await sees(page, ".log .error", "Line 30");
    const lines = await page.locator(".line").allTextContents();
    assert.equal(lines[0], MARKUP);
    assert.ok((await page.title()).startsWith(MARKUP));
    assert.equal(await page.locator("img[src]").count(), 0);
  };
  await staysText();
  await click(page, "Share");
  const file = await downloaded(t, page, "Export");
  assert.match(file.name, /^[\w-]+\.html$/);
  await page.goto(file.address);
  await staysText();
});

test("a link cannot take the place or the files of another program", async (t) => {
  const page = await open(t);
  await write(page, COUNTS_RUNS);
  await click(page, "Run");
  await sees(page, ".log", "Run 1 !");
  const address = page.url();
  const id = new URLSearchParams(new URL(address).hash.slice(1)).get("open");

  const text = `${COUNTS_RUNS}\nPRINT "Stranger"\nON ERROR GOTO 0\nOPEN "../${id}/runs" FOR INPUT AS #1`;
  await page.goto(`${link({ name: "untitled", id, origin: "own", text })}&open=${id}`);
  await sees(page, ".log", "Run 1 !Stranger");
  await sees(page, ".log .error", "no such file");

  await page.goto(address);
  await sees(page, "#editor", "runs + 1");
  await click(page, "Run");
  await sees(page, ".log", "Run 2 !");
  assert.equal(await editorText(page), COUNTS_RUNS);
});

const BAD_LINKS = {
  "is cut short": [link('10 PRINT "HELLO, WORLD"').slice(0, -6), "damaged"],
  "is not base64": [`${PAGE}#listing=%%%`, "damaged"],
  "is empty": [`${PAGE}#listing=`, "damaged"],
  "holds no listing": [link({ text: 7 }), "damaged"],
  "inflates to 100 MB": [link(" ".repeat(100e6)), "too large"],
  "is too long": [`${PAGE}#listing=${"A".repeat(600_000)}`, "too large"],
  "names a program in another browser": [`${PAGE}#open=abc`, "not in this browser"],
};
for (const [fault, [address, message]] of Object.entries(BAD_LINKS)) {
  test(`a link that ${fault} gets a message`, CHROMIUM_ONLY, async (t) => {
    const page = await open(t, address);
    await sees(page, "#notice", message);
    await sees(page, ".log", "INSTRUCTIONS");
  });
}

test(
  "an export with an include and a data file plays in a new profile",
  CHROMIUM_ONLY,
  async (t) => {
    const page = await open(t);
    await drop(page, "lib.bas", 'OPTION EXTENDED\nSUB greet(who$): PRINT "Hail, "; who$: END SUB');
    await sees(page, "#status", "Ended");
    await write(
      page,
      'OPTION EXTENDED\nINCLUDE "lib.bas"\nOPEN "hero" FOR INPUT AS #1\nINPUT #1, a$: greet a$',
    );
    await click(page, "Files");
    await page
      .locator("#data-chooser")
      .setInputFiles({ name: "hero", mimeType: "text/plain", buffer: Buffer.from("Ada") });
    await sees(page, "#file-list", "hero");
    await click(page, "Close");
    await click(page, "Run");
    await sees(page, ".log", "Hail, Ada");
    await click(page, "Share");
    await sees(page, "#attachment-list", "hero lib.bas");
    await sees(await open(t, (await downloaded(t, page, "Export")).address), ".log", "Hail, Ada");
  },
);
