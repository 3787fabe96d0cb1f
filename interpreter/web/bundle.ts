// Usage: bundle MODULES OUT. Puts the modules in that folder, the scripts and the styles into one
// HTML file. `build` runs it in this folder.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateSync } from "node:zlib";
import { buildSync } from "esbuild";
import { chapters } from "./manual";
import { toBase85 } from "./page/core/base85";
import { instantiate } from "./page/core/wasm";
import { fill, scriptJson } from "./page/template";

const [modules, out] = process.argv.slice(2) as [string, string];

const ICON =
  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><rect width='16' height='16' rx='3' fill='#201b17'/>" +
  "<path d='M3 4l4 4-4 4M8 12h5' fill='none' stroke='#ffb13d' stroke-width='2'/></svg>";

/** Also adds the folders of the packages that it used to `packages`. */
function bundle(entry: string, packages: Set<string>, define: Record<string, string> = {}): string {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [`page/${entry}`],
    bundle: true,
    minify: true,
    target: entry === "old-browser.ts" ? "es5" : ["chrome111", "firefox121", "safari16.4"],
    write: false,
    metafile: true,
    legalComments: "none",
    loader: { ".woff2": "dataurl", ".bas": "text" },
    define,
  });
  for (const input of Object.keys(metafile.inputs)) {
    const folder = /^node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0];
    if (folder) packages.add(folder);
  }
  return outputFiles.map((file) => file.text).join("");
}

/** The notices that the licences ask to be kept with every copy. */
function licences(packages: Set<string>): string {
  const texts = Array.from(["../..", ...packages], (folder) => {
    const file = readdirSync(folder).find((name) => name.startsWith("LICENSE"));
    if (!file) throw new Error(`${folder} has no licence`);
    return readFileSync(`${folder}/${file}`, "utf8").trim();
  });
  return [...new Set(texts)].join("\n\n").replace(/-{2,}/g, "");
}

/** What every page has. Its policy makes the browser refuse any request, and any other script. */
function frame(name: string, scripts: string[], packages: Set<string>): Record<string, string> {
  const guard = bundle("old-browser.ts", packages);
  const hashes = [guard, ...scripts].map((script) =>
    createHash("sha256").update(script).digest("base64"),
  );
  const sources = hashes.map((hash) => `'sha256-${hash}'`).join(" ");
  const style = bundle(`${name}.css`, packages);
  return {
    policy:
      `default-src 'none'; script-src ${sources} 'wasm-unsafe-eval'; worker-src blob:; ` +
      "style-src 'unsafe-inline'; font-src data:; img-src data:; base-uri 'none'",
    icon: `data:image/svg+xml,${encodeURIComponent(ICON)}`,
    style,
    guard,
    licences: licences(packages),
  };
}

function packed(content: Buffer | string): string {
  return scriptJson(toBase85(deflateSync(content, { level: 9 })));
}

// The game's packages are among the playground's, so it comes first.
const packages = new Set<string>();
const define = { WORKER_SCRIPT: JSON.stringify(bundle("core/worker.ts", packages)) };
const script = bundle("game.ts", packages, define);
const game = fill(readFileSync("page/game.html", "utf8"), {
  ...frame("game", [script], packages),
  script,
});

const tools = readFileSync(`${modules}/tools.wasm`);
const callTools = await instantiate(await WebAssembly.compile(tools));
const catalogue = callTools("catalogue", {});
const loader = bundle("loader.ts", packages);
// What is in this script is compressed with it.
const main = bundle("main.ts", packages, {
  ...define,
  CATALOGUE: JSON.stringify(catalogue),
});
const player = packed(readFileSync(`${modules}/player.wasm`));
const html = fill(readFileSync("page/page.html", "utf8"), {
  ...frame("page", [loader, main], packages),
  player,
  tools: packed(tools),
  main: packed(main),
  game: packed(game),
  chapters: packed(JSON.stringify(chapters(catalogue.dialects))),
  loader,
});
writeFileSync(out, html);
// `retrobasic export` fills the one slot that is left.
writeFileSync(join(dirname(out), "game-template.html"), fill(game, { player }));
console.log(`${out}: ${(Buffer.byteLength(html) / 1e6).toFixed(2)} MB`);
