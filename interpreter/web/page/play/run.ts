// One run of a program, in a worker of its own. The page asks for each slice of it, so a program
// cannot send output faster than the page shows it.

import { Core } from "../core/core";
import type { Answer, Finding, Inspection, Listing, Place, Resume, State } from "../core/protocol";
import { isBusy } from "../core/protocol";
import { make, messageOf } from "../dom";
import type { Files } from "./files";
import { problem } from "./findings";
import { lockAcrossTabs } from "./lock";
import { type Programs, programKey } from "./programs";
import type { Terminal } from "./terminal";

/** The rest between slices of a program that prints without end, or polls for a key. */
const REST_SECONDS = 0.012;
/** setTimeout takes anything longer for no time at all. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export type Outcome =
  | { kind: "refused"; findings: Finding[] }
  | { kind: "ended"; status: number; finding: Finding | null }
  | { kind: "broken"; message: string }
  | { kind: "stopped" };

export interface Debugger {
  breakpoints: number[];
  stepsIn: boolean;
  onDialect(dialect: string): void;
  /** `finding` is the STOP that paused the program, or an error. */
  onPause(place: Place | null, finding: Finding | null): void;
  /** It cannot go on, but its variables are kept for commands until the run is stopped. */
  onFailure(finding: Finding | null): void;
  onChain(): void;
}

export class Run {
  private readonly core: Core;
  private isStopped = false;
  private wantsPause = false;
  private hasFailed = false;
  /** From its use of a file until it next waits, a run keeps other tabs from its files. */
  private unlock: (() => void) | undefined;
  /** When the program began, put later by the time for which it has been held or paused. */
  private started = 0;
  /** What a paused run has been told to do. */
  private order: { how: Resume } | { command: string } | undefined;
  /** Ends the current wait, so that the run looks again at what it is waiting for. */
  private wake = (): void => undefined;

  constructor(
    module: WebAssembly.Module,
    private readonly terminal: Terminal,
    private readonly files: Files,
    private readonly programs: Programs,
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
      this.close();
    }
  }

  /** A last tune plays on after the end of a run, but not after this. */
  stop(): void {
    this.terminal.speaker.silence();
    this.close();
  }

  private close(): void {
    if (this.isStopped) return;
    this.isStopped = true;
    this.core.close("stopped");
    this.releaseFiles();
    this.tellOfFiles();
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

  /** Undefined if the run is over. */
  async inspect(frame: number, open: string[]): Promise<Inspection | undefined> {
    if (this.isStopped) return undefined;
    return this.core.call("inspect", { frame, open }).catch(() => undefined);
  }

  /** The core would start a new worker for a call that came after the stop. */
  private get live(): Core {
    if (this.isStopped) throw new Error("stopped");
    return this.core;
  }

  private async runToEnd(listing: Listing): Promise<Outcome> {
    const { terminal, debug } = this;
    const { given } = this.files;
    const freshSeed = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
    const start = await this.live.call("start", {
      ...listing,
      programs: [...this.programs],
      freshSeed,
      canPause: debug !== null,
      givenFiles: given.length,
      givenBytes: given.reduce((sum, [name, data]) => sum + name.length + data.length, 0),
    });
    debug?.onDialect(start.dialect);
    if (start.refusals.length > 0) return { kind: "refused", findings: start.refusals };
    // These are for the author, and an export is for a player.
    if (debug) terminal.print(start.warnings.map((finding) => ({ kind: "warning", finding })));
    if (debug) await this.live.call("breakpoints", { rows: debug.breakpoints });
    if (debug?.stepsIn) await this.live.call("resume", { how: "into" });

    this.started = performance.timeOrigin + performance.now();
    let answer: Answer | null = null;
    for (;;) {
      if (terminal.isCovered) {
        await this.stopClock(this.waitFor(null, () => (terminal.isCovered ? undefined : true)));
      }
      const { started } = this;
      if (this.wantsPause) await this.live.call("pause", {});
      this.wantsPause = false;
      const keys = { hasKeys: terminal.hasKeys, held: terminal.held.all };
      const slice = await this.live.call("slice", { answer, started, ...keys });
      terminal.held.notice(slice.noticed);
      const state: State = slice.state;
      const before = performance.now();
      terminal.print(slice.printed);
      if (slice.frame) terminal.show(slice.frame);
      // A flood of output gets no more than half of the page's time.
      const isFlood = isBusy(state) && slice.printed.some((piece) => piece.kind !== "sound");
      const rest = Math.max((performance.now() - before) / 1000, REST_SECONDS);
      if (isFlood) await this.waitFor(rest, () => undefined);
      this.hasFailed ||= state.kind === "ended" && state.finding?.severity === "error";
      if (state.kind === "ended" && !(debug && this.hasFailed)) return state;
      if (!isBusy(state) && state.kind !== "files" && state.kind !== "store") this.releaseFiles();
      answer = await this.answer(state);
    }
  }

  private releaseFiles(): void {
    this.unlock?.();
    this.unlock = undefined;
  }

  private tellOfFiles(): void {
    for (const note of this.files.takeNotes()) this.terminal.say(make("div", "finding", note));
  }

  private async stopClock(wait: Promise<unknown>): Promise<void> {
    const from = performance.now();
    await wait;
    this.started += performance.now() - from;
  }

  /** With no answer, a program that was asking asks again. */
  private async answer(state: State): Promise<Answer | null> {
    const { terminal } = this;
    switch (state.kind) {
      case "busy":
      case "clock":
      case "date":
      case "keydown":
        return null;
      case "sleep": {
        const before = terminal.presses;
        const isWoken = (): true | undefined =>
          state.wakesOnKey && terminal.presses > before ? true : undefined;
        await this.waitFor(state.seconds, isWoken);
        return null;
      }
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
        this.unlock ??= await lockAcrossTabs(this.files.key);
        if (this.isStopped) this.releaseFiles();
        return this.files.serve(state);
      case "chain": {
        const text = this.programs.get(programKey(state.name)) ?? null;
        if (text !== null) this.debug?.onChain();
        return { kind: "listing", name: state.name, text, programs: [...this.programs] };
      }
      case "paused":
      case "ended":
        await this.stopClock(this.stayPaused(state.finding));
        return null;
    }
  }

  private async stayPaused(finding: Finding | null): Promise<void> {
    this.order = undefined;
    await this.reportPause(finding);
    while (!this.isStopped) {
      this.wantsPause = false;
      const order = await this.waitFor(null, () => this.order);
      this.order = undefined;
      if (order === undefined) continue;
      if ("how" in order) {
        await this.live.call("resume", order);
        return;
      }
      this.terminal.setLive(true);
      this.terminal.say(make("div", "finding command", order.command));
      const refusal = await this.live.call("execute", order);
      if (refusal === null) return;
      this.terminal.say(problem(refusal));
      await this.reportPause(null);
    }
  }

  private async reportPause(finding: Finding | null): Promise<void> {
    if (this.hasFailed) {
      this.terminal.setLive(false);
      this.tellOfFiles();
      this.debug?.onFailure(finding);
    } else {
      const { place } = await this.live.call("inspect", { frame: 0, open: [] });
      this.debug?.onPause(place, finding);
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
