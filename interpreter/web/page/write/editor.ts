// The editor. All that it knows of BASIC comes from the tools.

import {
  defaultKeymap,
  history,
  historyKeymap,
  insertNewlineKeepIndent,
} from "@codemirror/commands";
import { nextDiagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, RangeSetBuilder, Transaction } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  type ViewUpdate,
  drawSelection,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { Project, Span } from "../core/protocol";
import { byId, onClick } from "../dom";
import { helpEntry } from "../learn/reference";
import { breakpointRows, breakpoints, toggleBreakpoint } from "./breakpoints";
import { completion } from "./completion";
import { Marks } from "./marks";
import { Problems } from "./problems";
import { latest, useTool } from "./tools";

/** A check waits for this pause in the typing. */
const CHECK_AFTER_MS = 250;

export interface Owner {
  project(): Project;
  isShown(): boolean;
  /** Then the check lists the traps that a port must get right, too. */
  isPorting(): boolean;
  onEdit(text: string): void;
  onBreakpoints(rows: number[]): void;
  onCursor(row: number): void;
  onDialect(dialect: string): void;
}

export class Editor {
  readonly view = new EditorView({ parent: byId("editor", HTMLElement) });
  /** The lines that the port's cursor is in. */
  readonly linked = new Marks();
  private readonly colours = new Marks();
  /** Where the program has paused or failed. */
  private readonly place = new Marks();
  private readonly problems = new Problems(this.view, (span) => this.select(span));
  /** Names the program in it. */
  key = "";
  /** The undo history and breakpoints of the programs that have been in it. */
  private readonly states = new Map<string, EditorState>();
  private checkTimer = 0;

  constructor(private readonly owner: Owner) {
    onClick("breakpoint", () => void toggleBreakpoint(this.view));
    // The list of problems and a phone's keyboard both take room from it.
    new ResizeObserver(() => {
      if (this.view.hasFocus) this.view.dispatch({ scrollIntoView: true });
    }).observe(this.view.scrollDOM);
  }

  get breakpoints(): number[] {
    return breakpointRows(this.view.state);
  }

  open(key: string, text: string): void {
    this.states.set(this.key, this.view.state);
    this.key = key;
    const earlier = this.states.get(key);
    const isSame = earlier?.doc.toString() === text;
    this.view.setState(
      isSame ? earlier : EditorState.create({ doc: text, extensions: this.extensions() }),
    );
    this.view.dispatch({ scrollIntoView: true });
    this.problems.clear();
    this.point(null);
    this.study();
  }

  /** Takes another tab's text, changing only what differs so that the cursor keeps its place. */
  replace(text: string): void {
    const old = this.view.state.doc.toString();
    const shorter = Math.min(old.length, text.length);
    let [start, end] = [0, 0];
    while (start < shorter && old[start] === text[start]) start++;
    while (start + end < shorter && old.at(-1 - end) === text.at(-1 - end)) end++;
    this.view.dispatch({
      changes: { from: start, to: old.length - end, insert: text.slice(start, text.length - end) },
      annotations: Transaction.addToHistory.of(false),
    });
    this.study();
  }

  /** Colours and checks the listing again. Someone who only plays never starts the tools. */
  study(): void {
    if (!this.owner.isShown()) return;
    this.colour();
    clearTimeout(this.checkTimer);
    this.checkTimer = window.setTimeout(this.check, CHECK_AFTER_MS);
  }

  select(span: Span): void {
    const end = this.view.state.doc.length;
    const anchor = Math.min(span.from, end);
    this.view.dispatch({
      selection: { anchor, head: Math.min(span.to, end) },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    this.view.focus();
  }

  /** Marks the statement at which the program has paused or failed. */
  point(span: Span | null, kind: "paused" | "failed" = "paused"): void {
    if (!span) {
      this.place.set(this.view, Decoration.none);
      return;
    }
    const marks = [
      Decoration.line({ class: `${kind}-line` }).range(this.view.state.doc.lineAt(span.from).from),
    ];
    if (span.to > span.from)
      marks.push(Decoration.mark({ class: `${kind}-part` }).range(span.from, span.to));
    this.place.set(this.view, Decoration.set(marks, true));
    this.view.dispatch({ effects: EditorView.scrollIntoView(span.from, { yMargin: 80 }) });
  }

  private extensions(): Extension {
    return [
      breakpoints,
      lineNumbers(),
      history(),
      completion(() => this.owner.project()),
      drawSelection(),
      highlightActiveLine(),
      highlightSpecialChars(),
      this.colours.field,
      this.place.field,
      this.linked.field,
      EditorView.lineWrapping,
      EditorView.darkTheme.of(true),
      EditorView.contentAttributes.of({ "aria-label": "BASIC listing" }),
      // The page takes a dropped file as a program of its own.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      keymap.of([
        { key: "Enter", run: insertNewlineKeepIndent },
        // The page runs the program.
        { key: "Mod-Enter", run: () => true },
        { key: "F8", run: nextDiagnostic },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
      ]),
      EditorView.updateListener.of((update) => this.follow(update)),
    ];
  }

  private follow(update: ViewUpdate): void {
    const { state } = update;
    this.problems.follow(update);
    if (update.docChanged) {
      this.owner.onEdit(state.doc.toString());
      this.study();
    } else if (this.breakpoints.join() !== breakpointRows(update.startState).join()) {
      this.owner.onBreakpoints(this.breakpoints);
    }
    if (update.selectionSet && !update.docChanged) {
      if (this.owner.isShown()) this.explain();
      this.owner.onCursor(state.doc.lineAt(state.selection.main.head).number);
    }
  }

  private readonly colour = latest("coloured", async () => {
    const { doc } = this.view.state;
    const colouring = await useTool("colour", this.owner.project());
    if (doc !== this.view.state.doc) return;
    const styles = new Map<string, Decoration>();
    const marks = new RangeSetBuilder<Decoration>();
    for (const [from, to, kind] of colouring.tokens) {
      const style = styles.get(kind) ?? Decoration.mark({ class: `t-${kind}` });
      styles.set(kind, style);
      marks.add(from, to, style);
    }
    this.colours.set(this.view, marks.finish());
    // Rows beside line numbers would only confuse.
    byId("editor", HTMLElement).classList.toggle("numbered", colouring.isNumbered);
    this.owner.onDialect(colouring.dialect);
    this.explain();
  });

  private readonly check = latest("checked", async () => {
    const { doc } = this.view.state;
    const findings = await useTool("check", {
      ...this.owner.project(),
      isPorting: this.owner.isPorting(),
    });
    if (doc === this.view.state.doc) this.problems.set(findings);
  });

  private readonly explain = latest("explained", async () => {
    const at = this.view.state.selection.main.head;
    const entries = await useTool("help", { ...this.owner.project(), at });
    byId("help", HTMLElement).replaceChildren(...entries.map(helpEntry));
  });
}
