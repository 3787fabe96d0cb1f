// Run, Stop and the debugger's buttons, and what they show in the editor.

import type { Finding, Listing, Place, Resume, Span } from "../core/protocol";
import { byId, onClick } from "../dom";
import { notify } from "../notice";
import type { Files } from "../play/files";
import { describe, lineOf } from "../play/findings";
import { report } from "../play/outcome";
import type { Programs } from "../play/programs";
import { type Outcome, Run } from "../play/run";
import { Terminal } from "../play/terminal";
import type { Editor } from "./editor";
import { Inspector } from "./inspector";

export interface Owner {
  listing(): Listing;
  files(): Files;
  programs(): Programs;
  onDialect(dialect: string): void;
  isEditorShown(): boolean;
  showEditor(): void;
}

/** A program that has failed cannot go on, but can be looked into. */
type Phase = "idle" | "running" | "paused" | "failed";

export class Controls {
  readonly terminal = new Terminal(byId("terminal", HTMLElement));
  private readonly inspector = new Inspector({
    inspect: async (frame, open) => this.run?.inspect(frame, open),
    reveal: (span) => this.reveal(span),
  });
  private run: Run | null = null;
  private phase: Phase = "idle";
  /** What runs is no longer the text in the editor, so its places are not the editor's. */
  private isStale = false;
  /** Whether the open program has been started. */
  private hasRun = false;
  /** Whether the focus was taken from the editor, and may go back. */
  private canReturnFocus = (): boolean => false;

  private readonly buttons = {
    stop: onClick("stop", () => this.stop()),
    pause: onClick("pause", () => {
      if (this.phase === "paused") this.resume("continue");
      else this.run?.pause();
    }),
    over: onClick("over", () => this.step("over")),
    into: onClick("into", () => this.step("into")),
    out: onClick("out", () => this.step("out")),
  };

  constructor(
    private readonly editor: Editor,
    private readonly owner: Owner,
  ) {
    onClick("run", () => this.start());
    this.terminal.onInterrupt = (): void => this.stop();
    const command = byId("command", HTMLInputElement);
    command.onkeydown = (event): void => {
      if (event.key !== "Enter" || this.phase === "running" || command.value.trim() === "") return;
      this.enter("running", "Running");
      this.run?.execute(command.value);
      command.select();
    };
    addEventListener(
      "keydown",
      (event) => {
        const isCommand = event.ctrlKey || event.metaKey;
        if (document.querySelector("dialog[open]")) return;
        if (isCommand && event.key === "Enter") void this.start();
        else if (this.phase !== "paused") return;
        else if (event.key === "F5") this.resume("continue");
        else if (event.key === "F10") this.step("over");
        else if (event.key === "F11") this.step(event.shiftKey ? "out" : "into");
        else return;
        event.preventDefault();
        event.stopPropagation();
      },
      { capture: true },
    );
  }

  /** Gives the keys to the program, which starts if it has not run yet. */
  play(): void {
    if (this.hasRun) this.terminal.focus();
    else void this.start();
  }

  async start({ stepsIn = false, takesFocus = true } = {}): Promise<void> {
    const { owner, terminal } = this;
    const run = new Run(await playerModule, terminal, owner.files(), owner.programs(), {
      breakpoints: this.editor.breakpoints,
      stepsIn,
      onDialect: (dialect) => owner.onDialect(dialect),
      onPause: (place, finding) => this.paused(place, finding),
      onFailure: (finding) => this.failed(finding),
      onChain: () => this.detach("Running the program that CHAIN named"),
    });
    this.run?.stop();
    [this.run, this.isStale, this.hasRun] = [run, false, true];
    this.forgetPlace();
    this.enter("running", "Running");
    const ending = run.play(owner.listing());
    this.lendFocus(takesFocus);
    if (!stepsIn && takesFocus) terminal.scrollIntoView();

    const outcome = await ending;
    if (this.run === run) this.ended(outcome);
  }

  /** The editor never has the focus while a program that it has started can be typed at. */
  private lendFocus(atOnce: boolean): void {
    if (this.editor.view.hasFocus) {
      this.canReturnFocus = this.terminal.borrowFocus();
    } else if (!this.terminal.hasFocus) {
      this.canReturnFocus = (): boolean => false;
      if (atOnce) this.terminal.focus();
      else this.terminal.wantsFocus = this.owner.isEditorShown();
    }
  }

  private returnFocus(): void {
    this.terminal.wantsFocus = false;
    if (this.canReturnFocus()) this.editor.view.focus();
  }

  /** A message outlasts any edit, and then its place would be wrong. */
  private revealer(): ((span: Span) => void) | undefined {
    if (this.isStale) return undefined;
    const { doc } = this.editor.view.state;
    return (span) => {
      if (this.editor.view.state.doc.eq(doc)) this.reveal(span);
      else notify("The listing has changed since that message. Run it again.");
    };
  }

  private ended(outcome: Outcome): void {
    const wasFailed = this.phase === "failed";
    this.run = null;
    this.forgetPlace();
    this.enter("idle", wasFailed ? "Failed" : report(outcome, this.terminal, this.revealer()));
    this.returnFocus();
  }

  private failed(finding: Finding | null): void {
    // An error in a command has no line.
    const reveal = finding?.line === null ? undefined : this.revealer();
    if (finding) this.terminal.say(describe(finding, reveal?.bind(null, finding)));
    this.enter("failed", "Failed");
    this.returnFocus();
    if (finding && reveal) this.editor.point(finding, "failed");
    if (this.isStale) this.stop();
    else void this.inspector.show();
  }

  stop(): void {
    this.run?.stop();
  }

  /** Ends the run with no word, because another program is being opened. */
  abandon(): void {
    this.stop();
    [this.run, this.hasRun] = [null, false];
    this.inspector.hide();
    this.terminal.reset();
    this.terminal.setLive(false);
    this.enter("idle", "");
  }

  setBreakpoints(rows: number[]): void {
    if (!this.isStale) this.run?.setBreakpoints(rows);
  }

  /** A running program plays on as it was. A paused one cannot go on, as at the READY prompt. */
  edited(): void {
    this.terminal.wantsFocus = false;
    this.detach("Running the text from before your edit");
  }

  private detach(status: string): void {
    if (this.isStale) return;
    this.setBreakpoints([]);
    this.isStale = true;
    this.forgetPlace();
    if (this.phase === "paused" || this.phase === "failed") this.stop();
    if (this.phase === "running") this.enter("running", status);
  }

  private step(how: Resume): void {
    if (this.phase === "paused") this.resume(how);
    else void this.start({ stepsIn: true, takesFocus: false });
  }

  private resume(how: Resume): void {
    this.editor.point(null);
    this.enter("running", "Running");
    this.run?.resume(how);
    this.lendFocus(how === "continue");
  }

  private paused(place: Place | null, finding: Finding | null): void {
    if (finding) this.terminal.say(describe(finding));
    const isStop = finding?.severity === "note";
    // Many old listings end with STOP, and someone who is only playing wants no debugger.
    if (isStop && (this.isStale || !this.owner.isEditorShown())) {
      this.run?.resume("end");
    } else if (this.isStale) {
      this.stop();
    } else {
      this.enter("paused", place ? `Paused before ${lineOf(place)}` : "Paused at the end");
      this.owner.showEditor();
      void this.inspector.show();
      this.editor.point(place);
      this.returnFocus();
    }
  }

  private reveal(span: Span): void {
    this.owner.showEditor();
    this.editor.select(span);
  }

  private forgetPlace(): void {
    this.editor.point(null);
    this.inspector.hide();
  }

  private enter(phase: Phase, status: string): void {
    this.phase = phase;
    document.body.dataset.phase = phase;
    byId("status", HTMLElement).textContent = status;
    const { stop, pause, over, into, out } = this.buttons;
    pause.textContent = phase === "paused" ? "Continue" : "Pause";
    // A button that is truly disabled would drop the focus at every step.
    const allow = (button: HTMLButtonElement, isAllowed: boolean): void => {
      button.ariaDisabled = String(!isAllowed);
    };
    const isUnderWay = phase === "running" || phase === "paused";
    allow(stop, isUnderWay);
    allow(pause, isUnderWay && !this.isStale);
    allow(over, phase !== "running");
    allow(into, phase !== "running");
    allow(out, phase === "paused");
  }
}
