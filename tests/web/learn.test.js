// Help: at the cursor, as completion, and in the Learn view.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  PAGE,
  ROOT,
  SCREEN,
  click,
  editorText,
  sees,
  texts,
  useBrowser,
  write,
} from "./support.js";

const open = useBrowser();

test("the help at the cursor is for the program's dialect", async (t) => {
  const page = await open(t);
  await write(page, "OPTION EXTENDED\nk$ = INKEY$");
  assert.doesNotMatch(await sees(page, "#help", "The next key"), /CHR\$\(0\)/);
  await write(page, "10 PRINT@ 1,RND");
  await sees(page, "#help", "whole number from 1");
  await write(page, "OPTION EXTENDED\nHOME");
  await sees(page, "#help", "CLS");
});

test("words and names complete with Tab, and Enter only ends the line", async (t) => {
  const page = await open(t);
  await write(page, "OPTION EXTENDED\nlives = 3\n");
  for (const [typed, offered, then] of [
    ["pri", "PRINT", " "],
    ["liv", "lives", "\n"],
  ]) {
    await page.keyboard.type(typed);
    await sees(
      page,
      ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)",
      new RegExp(`^${offered}$`),
    );
    await page.keyboard.press("Tab");
    await page.keyboard.type(then);
  }
  await page.keyboard.type("PRINT li");
  await sees(page, ".cm-tooltip-autocomplete", "lives");
  await page.keyboard.type("\nEND");
  assert.equal(await editorText(page), "OPTION EXTENDED\nlives = 3\nPRINT lives\nPRINT li\nEND");
});

test("the reference has topics and a search, for one dialect", async (t) => {
  const page = await open(t, `${PAGE}#view=learn`);
  await click(page, "Choices and loops");
  await sees(page, "#article .entry", "SELECT CASE");
  await click(page, "Run this example");
  await sees(page, ".log", "the point is 5");

  const search = page.getByLabel("Search the reference");
  for (const [query, first] of [
    ["sleep", /^SLEEP/],
    ["colour", /COLOR|RGB/],
    ["delay", /SLEEP/],
    ["print at", /CURSOR/],
  ]) {
    await search.fill(query);
    assert.match((await texts(page, "#article .entry"))[0], first);
  }
  await search.fill("wend");
  await page.getByLabel("Words of").selectOption("hp");
  await sees(page, "#article", "Nothing in hp matches");
});

test("each step of the tutorial runs with a click, and an edit makes it the reader's", async (t) => {
  const page = await open(t, `${PAGE}#view=learn`);
  await click(page, "Writing a game");
  const steps = page.getByRole("button", { name: "Run this step" });
  await steps.nth(1).click();
  await sees(page, SCREEN, "steer");
  const last = await page.locator("[data-label]").last().getAttribute("data-example");
  assert.equal(last, readFileSync(join(ROOT, "programs/snake.bas"), "utf8"));

  await page.locator("#editor .cm-line").first().click();
  await page.keyboard.type(" ' mine");
  await page.reload();
  await sees(page, "#editor", "' mine");
});
