// A headless Chromium, or Firefox if BROWSER says so, and the built page opened from disk.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { chromium, firefox } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PAGE_FILE = join(ROOT, "target/web/retrobasic.html");
export const PAGE = pathToFileURL(PAGE_FILE).href;
const IS_FIREFOX = process.env.BROWSER === "firefox";
/** For a test that needs what Playwright cannot do in a stock Firefox, or that adds little there. */
export const CHROMIUM_ONLY = { skip: IS_FIREFOX };
export const SCREEN = ".face pre";

export function phone(width, height) {
  return { viewport: { width, height }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
}

/** Tests wait for what they expect, and never for a time. This only ends a test that has failed. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);

function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function launch() {
  if (!IS_FIREFOX) {
    return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium") });
  }
  const executablePath = process.env.FIREFOX ?? onPath("firefox-esr", "firefox");
  return firefox.launch({ channel: "moz-firefox", executablePath });
}

export function link(listing) {
  const fields = typeof listing === "string" ? { name: "sent", text: listing } : listing;
  return `${PAGE}#listing=${deflateSync(JSON.stringify(fields)).toString("base64url")}`;
}

/** Call it once in a file of tests. It gives a function that opens a page in a new profile. */
export function useBrowser() {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());

  return async (t, address = PAGE, options = {}) => {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const mishaps = [];
    context.on("weberror", (error) => mishaps.push(error.error().stack));
    context.on("console", (line) => line.type() === "error" && mishaps.push(line.text()));
    context.on("request", (request) => {
      const isOwn = request.isNavigationRequest() || /^(blob|data):/.test(request.url());
      if (!isOwn) mishaps.push(`requested ${request.url()}`);
    });
    t.after(async () => {
      await context.close();
      assert.deepEqual(mishaps, []);
    });
    const page = await context.newPage();
    await page.goto(address);
    return page;
  };
}

/** Waits until the element's text holds `wanted`, and gives all of that text. */
export async function sees(page, selector, wanted) {
  const element = page.locator(selector);
  await element.filter({ hasText: wanted }).first().waitFor({ state: "attached" });
  return (await element.allTextContents()).join("\n");
}

export function click(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

export async function reply(page, text) {
  await page.locator(".reply.asking").fill(text);
  await page.keyboard.press("Enter");
}

/** Starts a program of the user's own, with the cursor at its end. */
export async function write(page, text) {
  await click(page, "New");
  await retype(page, text);
}

/** Firefox would keep an empty line if the old text were replaced in one step. */
export async function retype(page, text) {
  await page.locator("#editor .cm-content").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  if (text !== "") await page.keyboard.insertText(text);
}

/** Lets the page draw twice, by when all that it has already been told has taken effect. */
export function settle(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  });
}

/** In one step, as the editor may replace its elements at any moment to colour them. */
export function texts(page, selector) {
  const read = (selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent);
  return page.evaluate(read, selector);
}

export const line = (page, text) => page.locator("#editor .cm-line", { hasText: text });

export async function editorText(page) {
  return (await texts(page, "#editor .cm-line")).join("\n");
}

export async function drop(page, name, content) {
  const dataTransfer = await page.evaluateHandle(
    ([name, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
      return transfer;
    },
    [name, Buffer.from(content).toString("base64")],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

async function download(page, button) {
  if (!IS_FIREFOX) {
    const [file] = await Promise.all([page.waitForEvent("download"), click(page, button)]);
    return [file.suggestedFilename(), readFileSync(await file.path(), "utf8")];
  }
  // Playwright hears of no download from Firefox.
  await page.evaluate(() => {
    const create = URL.createObjectURL;
    let blob;
    URL.createObjectURL = (content) => create((blob = content));
    window.saved = new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = async function () {
        resolve([this.download, await blob.text()]);
      };
    });
  });
  await click(page, button);
  return page.evaluate(() => window.saved);
}

/** Clicks a button, and keeps what it downloads until the test ends. */
export async function downloaded(t, page, button) {
  const [name, text] = await download(page, button);
  const folder = mkdtempSync(join(tmpdir(), "retrobasic-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), text);
  return { name, address: pathToFileURL(join(folder, name)).href, text };
}
