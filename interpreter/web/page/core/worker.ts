// The script of a worker. Its first message is a module, and each later one a request.

import type { Answer, Printed, Requests, State, WorkerRequests } from "./protocol";
import { isBusy } from "./protocol";
import { type Call, instantiate } from "./wasm";

/** How long a program runs before the page hears from it. */
const SLICE_MS = 8;
/** The same for one that is polling INKEY$, since keys arrive between slices. */
const POLLING_SLICE_MS = 3;
/** A program that never waits is shown this often, although its drawing may be half done. */
const BUSY_FRAME_MS = 100;
/** A slice ends once it has printed this many characters. A change of colour counts as ten. */
const MOST_OUTPUT = 4000;

type Slice = WorkerRequests["slice"];
let lastFrame = 0;
let hasSlept = false;

function slice(call: Call, { answer, started, hasKeys, held }: Slice[0]): Slice[1] {
  const begun = performance.now();
  const printed: Printed[] = [];
  const noticed = new Set<string>();
  let output = 0;

  /** The answer with which to go on, or undefined if it is the page's turn. */
  function answerHere(state: State): Answer | null | undefined {
    const elapsed = performance.now() - begun;
    const isPoll = state.kind === "key" && state.seconds === 0 && !hasKeys;
    // A game that waits between its frames must not be made to rest in them as well.
    if (isPoll && hasSlept) {
      hasSlept = false;
      return { kind: "nothing" };
    }
    if (elapsed > SLICE_MS || output > MOST_OUTPUT) return undefined;
    const now = performance.timeOrigin + performance.now();
    if (state.kind === "busy") return null;
    if (state.kind === "clock") return { kind: "clock", seconds: Math.floor(now - started) / 1000 };
    if (state.kind === "date") {
      const behindUtc = state.isLocal ? new Date().getTimezoneOffset() * 60 : 0;
      return { kind: "date", seconds: Date.now() / 1000 - behindUtc };
    }
    if (state.kind === "keydown") {
      const text = held.findLast((key) => key === state.key || state.key === "");
      if (text === undefined) return { kind: "nothing" };
      noticed.add(text);
      return { kind: "key", text };
    }
    if (isPoll && elapsed < POLLING_SLICE_MS) return { kind: "nothing" };
    return undefined;
  }

  for (;;) {
    const step = call("advance", { answer });
    printed.push(...step.printed);
    for (const piece of step.printed) output += piece.kind === "text" ? piece.text.length : 10;
    const next = answerHere(step.state);
    if (next !== undefined) {
      answer = next;
      continue;
    }
    const { state } = step;
    const isDrawing = isBusy(state) && begun - lastFrame < BUSY_FRAME_MS;
    if (!isDrawing) lastFrame = begun;
    hasSlept ||= state.kind === "sleep";
    return { state, printed, frame: isDrawing ? null : call("frame", {}), noticed: [...noticed] };
  }
}

type Message = { name: keyof Requests; request: object } | { name: "slice"; request: Slice[0] };

async function serve(module: Promise<Call>, { name, request }: Message): Promise<void> {
  try {
    const call = await module;
    postMessage({ value: name === "slice" ? slice(call, request) : call(name, request) });
  } catch (error) {
    // The core refuses with a plain Error. Any other kind is a trap, which leaves it unusable.
    const isFatal = (error as Error).name !== "Error";
    postMessage({ error: (error as Error).message, isFatal });
  }
}

onmessage = (first: MessageEvent<WebAssembly.Module>): void => {
  const module = instantiate(first.data);
  onmessage = (event: MessageEvent<Message>): void => void serve(module, event.data);
};
