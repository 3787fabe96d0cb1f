// Gives a Node port the listing's random numbers, and skips its waiting. NODE_OPTIONS loads it.
"use strict";
const fs = require("fs");
const { Readable } = require("stream");
const timers = require("timers");
const { promisify } = require("util");

const path = process.env.RETROBASIC_RND;
const numbers = fs.readFileSync(path, "ascii").trim().split("\n").map(Number);
const log = fs.openSync(`${path}.taken`, "a");
let taken = 0;
Math.random = () => {
  const caller = taken < 5000 && /([^/\\(]*:\d+):\d+\)?$/.exec(String(new Error().stack).split("\n")[2]);
  fs.writeSync(log, `${caller ? caller[1] : "elsewhere"}\n`);
  return numbers[taken++ % numbers.length];
};

// Timers fire in their true order, on a clock that jumps ahead whenever the port is idle.
let now = 0;
let lastId = 0;
const waiting = new Set();
class Timer {
  id = ++lastId;
  keepsAlive = true;
  constructor(repeats, wake, delay, ...values) {
    Object.assign(this, { repeats, wake, values, delay: delay >= 1 ? Number(delay) : 1 });
    this.refresh();
  }
  refresh() { this.due = now + this.delay; waiting.add(this); schedule(); return this; }
  close() { waiting.delete(this); return this; }
  ref() { this.keepsAlive = true; schedule(); return this; }
  unref() { this.keepsAlive = false; return this; }
  hasRef() { return this.keepsAlive; }
  [Symbol.toPrimitive]() { return this.id; }
}
const clear = (id) => void [...waiting].find((timer) => timer.id === Number(id))?.close();
const replacements = {
  setTimeout: (...timer) => new Timer(false, ...timer),
  setInterval: (...timer) => new Timer(true, ...timer),
  clearTimeout: clear,
  clearInterval: clear,
};
const sleep = (delay, value) => new Promise((wake) => new Timer(false, wake, delay, value));
replacements.setTimeout[promisify.custom] = require("timers/promises").setTimeout = sleep;
Object.assign(globalThis, replacements);
Object.assign(timers, replacements);
Atomics.wait = () => "timed-out";

// `readline` drops a line that comes while no question is open. So stdin gives one line at a
// time, as a person would: when a question is open, or the port has nothing else to do.
const { readSync } = fs;
fs.readSync = (file, buffer, ...rest) => {
  if (file !== 0 || typeof rest[0] === "object") return readSync(file, buffer, ...rest);
  const [start = 0, most = buffer.length - start] = rest;
  let count = 0;
  while (count < most && readSync(0, buffer, start + count, 1) && buffer[start + count++] !== 10);
  return count;
};
let [wantsLine, isAsking, isScheduled, firings] = [false, false, false, 0];
const stdin = new Readable({ highWaterMark: 0, read: () => { wantsLine = true; schedule(); } });
Object.assign(stdin.on("resume", schedule), { fd: 0, ref: () => stdin, unref: () => stdin });
Object.defineProperty(process, "stdin", { value: stdin, configurable: true });
for (const { prototype } of ["readline", "readline/promises"].map((name) => require(name).Interface)) {
  const { question } = prototype;
  prototype.question = Object.assign(function (...given) {
    isAsking = true;
    return question.apply(this, given);
  }, question);
}
require("module").syncBuiltinESMExports();

function schedule() {
  if (!isScheduled) setImmediate(step);
  isScheduled = true;
}

function step() {
  isScheduled = false;
  const isListening = wantsLine && (stdin.readableFlowing || stdin.listenerCount("readable") > 0);
  const hasTimers = [...waiting].some((timer) => timer.keepsAlive);
  if (!isListening && !hasTimers) return;
  schedule();
  if (process.getActiveResourcesInfo().some((work) => /Req|Process/.test(work))) return;
  // A timer that ticks for ever must not hold back the reply.
  if (isListening && (isAsking || !hasTimers || firings > 2000)) {
    [wantsLine, isAsking, firings] = [false, false, 0];
    const line = Buffer.alloc(1 << 16);
    const length = fs.readSync(0, line);
    stdin.push(length > 0 ? line.subarray(0, length) : null);
    return;
  }
  const timer = [...waiting].reduce((first, other) => (other.due < first.due ? other : first));
  [now, firings] = [timer.due, firings + 1];
  timer.close();
  if (timer.repeats) timer.refresh();
  timer.wake(...timer.values);
}
