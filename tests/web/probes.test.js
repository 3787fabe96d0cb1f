// The probes, through the two WebAssembly modules that the page carries. tests/suite judges the
// command by the same files.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { importFromPage } from "./modules.js";
import { PAGE_FILE, ROOT } from "./support.js";

const PROBES = join(ROOT, "tests/probes");
const MOST_STEPS = 100_000;
const KEYS = { "\n": "\r", "\x1b[A": "UP", "\x1b[B": "DOWN", "\x1b[C": "RIGHT", "\x1b[D": "LEFT" };

const { instantiate } = await importFromPage("core/wasm.ts");
const { fromBase85 } = await importFromPage("core/base85.ts");
const { Files } = await importFromPage("play/files.ts");

function carried(id) {
  const block = new RegExp(`<script id="${id}" type="application/json">"([^"]*)"`);
  const [, digits] = block.exec(readFileSync(PAGE_FILE, "utf8"));
  return instantiate(new WebAssembly.Module(inflateSync(fromBase85(digits))));
}
const [player, tools] = [await carried("player"), await carried("tools")];

/** Runs it as the command would with its input in a pipe. */
function run(listing, input) {
  const stored = new Map();
  globalThis.localStorage = {
    getItem: (key) => stored.get(key),
    setItem: (key, value) => stored.set(key, value),
    removeItem: (key) => stored.delete(key),
  };
  const files = new Files("probe", [], () => {});
  const { refusals } = player("start", listing);
  assert.deepEqual(refusals, []);

  let [output, screen, answer, clock] = ["", null, null, 0];
  const ended = (status, finding) => {
    const rows = (screen?.rows ?? []).map((row) => row.text);
    output += rows
      .map((row) => row.trimEnd())
      .join("\n")
      .trimEnd();
    return { output, status, finding };
  };
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const { state, printed } = player("advance", { answer });
    output += printed.map((piece) => piece.text ?? "").join("");
    screen = player("frame", {}) ?? screen;
    answer = null;
    clock += (state.seconds ?? 0) + 0.001;
    if (state.kind === "ended") return ended(state.status, state.finding);
    if (state.kind === "chain") answer = { kind: "listing", name: state.name, text: null };
    if (state.kind === "files" || state.kind === "store") answer = files.serve(state);
    if (state.kind === "clock" || state.kind === "date")
      answer = { kind: state.kind, seconds: clock };
    if (state.kind === "line") {
      if (input === "") return ended(3, null);
      const [line, text] = /^([^\n]*?)\r?(?:\n|$)/.exec(input);
      input = input.slice(line.length);
      if (!screen) output += text + state.end;
      answer = { kind: "line", text };
    }
    if (state.kind === "key") {
      if (input === "" && state.seconds === null) return ended(3, null);
      const bytes = Object.keys(KEYS).find((key) => input.startsWith(key)) ?? input.slice(0, 1);
      const text = KEYS[bytes] ?? bytes;
      input = input.slice(bytes.length);
      answer = text ? { kind: "key", text } : { kind: "nothing" };
    }
  }
  assert.fail("it does not end");
}

const { dialects } = tools("catalogue", {});
const probes = readdirSync(PROBES, { recursive: true }).filter((name) => name.endsWith(".bas"));

test("the probes are there", () => assert.ok(probes.length >= 335));

for (const probe of probes) {
  test(probe, () => {
    const beside = (extension) => {
      const path = join(PROBES, probe.replace(/bas$/, extension));
      return existsSync(path) ? readFileSync(path, "utf8") : undefined;
    };
    const listing = {
      name: probe,
      text: tools("decode", { bytes: [...readFileSync(join(PROBES, probe))] }).text,
      dialect: dialects.includes(dirname(probe)) ? dirname(probe) : "",
      arguments: "",
      seed: "1",
      tape: beside("rnd")?.trim().split(/\s+/).map(Number),
    };
    const { output, status, finding } = run(listing, beside("in") ?? "");

    const [expected, error] = [beside("out"), beside("err")?.trim()];
    assert.equal(output.replace(/\n$/, ""), expected.replace(/\n$/, ""));
    if (error) {
      assert.equal(finding?.line, Number(/\d+$/.exec(error)));
      assert.equal(status, /^break/i.test(error) ? 0 : 1);
    } else {
      assert.equal(status, expected.endsWith("? ") ? 3 : 0, finding?.message);
    }

    // The editor needs tokens that are in order, and inside the text.
    const edges = tools("colour", listing).tokens.flatMap(([from, to]) => [from, to]);
    assert.ok([...edges, listing.text.length].every((edge, at) => edge >= (edges[at - 1] ?? 0)));
  });
}
