// Usage: node tests/web/measure.js [OTHER.html]. Prints the timings that docs/performance.md gives.
// Another build of the page is started in turn with this one, for comparison.

import { pathToFileURL } from "node:url";
import { PAGE, SCREEN, launch, link, sees } from "./support.js";

/** Every pixel changes in every frame. SLEEP 0 goes on only once the page has drawn. */
const REDRAWS = `OPTION EXTENDED
CONST FRAMES = 300
start = TIMER
FOR n = 1 TO FRAMES
  BOX 0, 0, 79, 47, n MOD 2
  FOR i = 0 TO 99
    SPRITE (i * 7 + n) MOD 76, (i * 5 + n) MOD 45, ".EEE./E9E9E/#####/C.C.C", 2 + i MOD 14
  NEXT
  SLEEP 0
NEXT
CLS: PRINT "Took"; 1000 * (TIMER - start) / FRAMES`;

function summary(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (part) => sorted[Math.floor(part * (sorted.length - 1))].toFixed(1);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)}, most ${at(1)} (${times.length} trials)`;
}

/** Runs in the page, before its own script. */
function noteFirstPrompt() {
  window.firstPrompt = new Promise((resolve) => {
    const look = () => document.querySelector(".reply.asking") && resolve(performance.now());
    new MutationObserver(look).observe(document, { subtree: true, attributes: true });
  });
}

/** Runs in the page. The grid's text changes just after its canvas has been drawn. */
function noteNextAnswer() {
  window.answered = new Promise((resolve) => {
    const watch = ({ timeStamp }) => {
      const observer = new MutationObserver(() => resolve(performance.now() - timeStamp));
      observer.observe(document.querySelector(".face pre"), { childList: true });
    };
    addEventListener("keydown", watch, { once: true, capture: true });
  });
}

const browser = await launch();
const addresses = [...process.argv.slice(2).map((path) => pathToFileURL(path).href), PAGE];
const [prompts, keys, redraws] = [addresses.map(() => []), [], []];
for (let trial = 0; trial < Number(process.env.TRIALS ?? 20); trial++) {
  for (const [at, address] of addresses.entries()) {
    const page = await browser.newPage();
    await page.addInitScript(noteFirstPrompt);
    await page.goto(address);
    prompts[at].push(await page.evaluate(() => window.firstPrompt));
    await page.close();
  }

  const page = await browser.newPage();
  await page.goto(`${PAGE}#open=game-robots`);
  await sees(page, SCREEN, "Level: 1");
  await page.getByLabel("Seed").fill(String(trial));
  await page.getByLabel("Arguments").fill("-a 4");
  await page.keyboard.press("Enter");
  await sees(page, SCREEN, "Level: 4");
  await page.waitForTimeout(300);
  await page.evaluate(noteNextAnswer);
  await page.keyboard.press("t");
  keys.push(await page.evaluate(() => window.answered));

  await page.goto(link(REDRAWS));
  redraws.push(Number(/[\d.]+/.exec(await sees(page, SCREEN, "Took"))));
  await page.close();
}
await browser.close();
for (const [at, address] of addresses.entries()) {
  console.log(`Wumpus's first prompt in ${address}: ${summary(prompts[at])}`);
}
console.log(`A turn of Robots: ${summary(keys)}`);
console.log(`A full redraw with 100 sprites: ${summary(redraws)}`);
