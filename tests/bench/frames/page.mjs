// The processor time of one frame of sprites.bas in the built page: all of the tab's threads,
// with the worker that runs the program. It needs what tests/web needs.

import { readFileSync } from "node:fs";
import { launch, link } from "../../web/support.js";

const FRAMES = 600;
const text = readFileSync(new URL("sprites.bas", import.meta.url), "utf8");

const browser = await launch();
const session = await browser.newBrowserCDPSession();

async function tabSeconds() {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const tabs = processInfo.filter(({ type }) => type === "renderer");
  return tabs.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

async function secondsFor(frames) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const before = await tabSeconds();
  await page.goto(link({ name: "sprites", text, arguments: String(frames) }));
  const hasEnded = () => /finished|ended/i.test(document.getElementById("status").textContent);
  await page.waitForFunction(hasEnded, null, { polling: 500, timeout: 0 });
  return (await tabSeconds()) - before;
}

// The shorter run takes out the cost of starting.
const short = await secondsFor(FRAMES / 5);
const seconds = ((await secondsFor(FRAMES + FRAMES / 5)) - short) / FRAMES;
console.log(`${(seconds * 1000).toFixed(2)} ms a frame, ${Math.round(seconds * 6000)}% of 1/60 s`);
await browser.close();
