// One run of a program, in a worker of its own. The page asks for each slice of it, so a program
// cannot send output faster than the page shows it.

import { Core } from "../core/core";
import type { Answer, Finding, Inspection, Listing, Resume, State } from "../core/protocol";
import { isBusy } from "../core/protocol";
import { make, messageOf } from "../dom";
import type { Files } from "./files";
import { problem } from "./findings";
import type { Terminal } from "./terminal";

/** The rest between slices of a program that prints without end, or polls for a key. */
const REST_SECONDS = 0.012;
/** setTimeout takes anything longer for no time at all. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export type Outcome =
  | { kind: "refused"; findings: Finding[] }
  | { kind: "ended"; status: number; finding: Finding | null; inspection: Inspection | null }
  | { kind: "broken"; message: string }
  | { kind: "stopped" };

export interface Debugger {
  breakpoints: number[];
  stepsIn: boolean;
  onDialect(dialect: string): void;
  /** `finding` is the STOP that paused the program, or the error in a command. */
  onPause(inspection: Inspection, finding: Finding | null): void;
  /** Gives the text of the program that CHAIN names, if there is one. */
  onChain(name: string): string | null;
}

export class Run {
  private readonly core: Core;
  private isStopped = false;
  private wantsPause = false;
  /** What a paused run has been told to do. */
  private order: { how: Resume } | { command: string } | undefined;
  /** Ends the current wait, so that the run looks again at what it is waiting for. */
  private wake = (): void => undefined;

  constructor(
    module: ArrayBuffer,
    private readonly terminal: Terminal,
    private readonly files: Files,
    private readonly debug: Debugger | null,
  ) {
    this.core = new Core(module);
  }

  async play(listing: Listing): Promise<Outcome> {
    this.terminal.reset();
    this.terminal.setLive(true);
    this.terminal.onInput = (): void => {
      this.wake();
    };
    try {
      return await this.runToEnd(listing);
    } catch (error) {
      return this.isStopped ? { kind: "stopped" } : { kind: "broken", message: messageOf(error) };
    } finally {
      this.stop();
    }
  }

  stop(): void {
    if (this.isStopped) return;
    this.isStopped = true;
    this.core.close("stopped");
    for (const note of this.files.takeNotes()) this.terminal.say(make("div", "finding", note));
    this.terminal.setLive(false);
    this.wake();
  }

  pause(): void {
    this.wantsPause = true;
    this.wake();
  }

  resume(how: Resume): void {
    this.order = { how };
    this.wake();
  }

  /** Runs a line of BASIC, and pauses again. */
  execute(command: string): void {
    this.order = { command };
    this.wake();
  }

  setBreakpoints(rows: number[]): void {
    // If the worker has failed, the next slice says so.
    if (!this.isStopped) this.core.call("breakpoints", { rows }).catch(() => undefined);
  }

  /** The core would start a new worker for a call that came after the stop. */
  private get live(): Core {
    if (this.isStopped) throw new Error("stopped");
    return this.core;
  }

  private async runToEnd(listing: Listing): Promise<Outcome> {
    const { terminal, debug } = this;
    const freshSeed = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
    const start = await this.live.call("start", {
      ...listing,
      freshSeed,
      canPause: debug !== null,
    });
    debug?.onDialect(start.dialect);
    if (start.refusals.length > 0) return { kind: "refused", findings: start.refusals };
    terminal.print(start.warnings.map((finding) => ({ kind: "warning", finding })));
    if (debug) await this.live.call("breakpoints", { rows: debug.breakpoints });
    if (debug?.stepsIn) await this.live.call("resume", { how: "into" });

    const started = performance.timeOrigin + performance.now();
    let answer: Answer | null = null;
    for (;;) {
      if (this.wantsPause) await this.live.call("pause", {});
      this.wantsPause = false;
      const slice = await this.live.call("slice", { answer, started, hasKeys: terminal.hasKeys });
      const state: State = slice.state;
      const before = performance.now();
      terminal.print(slice.printed);
      if (slice.frame) terminal.show(slice.frame);
      // A flood of output gets no more than half of the page's time.
      const isFlood = isBusy(state) && slice.printed.length > 0;
      const rest = Math.max((performance.now() - before) / 1000, REST_SECONDS);
      if (isFlood) await this.waitFor(rest, () => undefined);
      if (state.kind === "ended") {
        const inspection = debug && state.finding ? await this.live.call("inspect", {}) : null;
        return { ...state, inspection };
      }
      answer = await this.answer(state);
    }
  }

  /** With no answer, a program that was asking asks again. */
  private async answer(state: Exclude<State, { kind: "ended" }>): Promise<Answer | null> {
    const { terminal } = this;
    switch (state.kind) {
      case "busy":
      case "clock":
      case "date":
        return null;
      case "sleep":
        await this.waitFor(state.seconds, () => undefined);
        return null;
      case "discard-keys":
        terminal.discardKeys();
        return null;
      case "key": {
        const seconds = state.seconds === 0 ? REST_SECONDS : state.seconds;
        const text = await this.waitFor(seconds, () => terminal.takeKey());
        if (text !== undefined) return { kind: "key", text };
        return this.wantsPause ? null : { kind: "nothing" };
      }
      case "line": {
        const text = await this.waitFor(state.seconds, () => terminal.takeReply());
        if (this.isStopped) return null;
        const typed = terminal.endReply();
        if (text === undefined && this.wantsPause) return null;
        terminal.echo(typed + state.end);
        return text === undefined ? { kind: "nothing" } : { kind: "line", text };
      }
      case "files":
      case "store":
        return this.files.serve(state);
      case "chain":
        return { kind: "listing", name: state.name, text: this.debug?.onChain(state.name) ?? null };
      case "paused":
        await this.stayPaused(state.finding);
        return null;
    }
  }

  private async stayPaused(finding: Finding | null): Promise<void> {
    this.order = undefined;
    this.debug?.onPause(await this.live.call("inspect", {}), finding);
    while (!this.isStopped) {
      this.wantsPause = false;
      const order = await this.waitFor(null, () => this.order);
      this.order = undefined;
      if (order === undefined) continue;
      if ("how" in order) {
        await this.live.call("resume", order);
        return;
      }
      this.terminal.say(make("div", "finding command", order.command));
      const refusal = await this.live.call("execute", order);
      if (refusal === null) return;
      this.terminal.say(problem(refusal));
      this.debug?.onPause(await this.live.call("inspect", {}), null);
    }
  }

  /** Waits until `take` gives something, the time is up, or the run is paused or stopped. */
  private async waitFor<Value>(
    seconds: number | null,
    take: () => Value | undefined,
  ): Promise<Value | undefined> {
    const deadline = performance.now() + (seconds ?? Infinity) * 1000;
    while (!this.isStopped && !this.wantsPause) {
      const value = take();
      const left = deadline - performance.now();
      if (value !== undefined || left <= 0) return value;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, Math.min(Math.ceil(left), LONGEST_TIMEOUT_MS));
        this.wake = (): void => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
    return undefined;
  }
}
