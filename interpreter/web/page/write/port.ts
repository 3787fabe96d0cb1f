// The Python or Rust beside the BASIC, with the lines of each linked to the other.

import { standardKeymap } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { rustLanguage } from "@codemirror/lang-rust";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { Decoration, EditorView, drawSelection, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Language, Project, Port } from "../core/protocol";
import { byId, download, make, onClick } from "../dom";
import { describe } from "../play/findings";
import { fileStem } from "../share/dialog";
import type { Editor } from "./editor";
import { Marks } from "./marks";
import { latest, useTool } from "./tools";

const MOST_REFUSALS = 20;
const LINKED = Decoration.line({ class: "linked-line" });
const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, class: "t-keyword" },
  { tag: [tags.string, tags.character], class: "t-string" },
  { tag: [tags.number, tags.bool], class: "t-number" },
  { tag: tags.comment, class: "t-comment" },
  { tag: [tags.function(tags.variableName), tags.macroName], class: "t-builtin" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "t-label" },
]);

function light(view: EditorView, marks: Marks, rows: number[], scrolls: boolean): void {
  const { doc } = view.state;
  const starts = rows.filter((row) => row <= doc.lines).map((row) => doc.line(row).from);
  marks.set(view, Decoration.set(starts.map((start) => LINKED.range(start))));
  if (scrolls && starts[0] !== undefined) {
    view.dispatch({ effects: EditorView.scrollIntoView(starts[0], { y: "center" }) });
  }
}

/**
 * The indexes of the lines that a row of the BASIC became. A port does not say where a declaration
 * or an `else:` came from, so those are found by name, or by standing just above the next row's.
 */
function linesFor(row: number, basic: string, lines: Port["lines"]): number[] {
  const where = (test: (text: string, from: number | null) => boolean): number[] =>
    lines.flatMap(([text, from], at) => (test(text, from) ? [at] : []));
  const own = where((_, from) => from === row);
  if (own.length > 0 || basic.trim() === "") return own;

  const names = new Set(basic.toLowerCase().match(/\w+/g));
  const end = lines.findLastIndex(([, from]) => from !== null);
  const declarations = where((text, from) => {
    const name = /^\s*(?:const |let (?:mut )?)?(\w+)(?:: \S| = )/.exec(text)?.[1];
    return from === null && names.has(name?.toLowerCase() ?? "");
  }).filter((at) => at < end);
  if (declarations.length > 0) return declarations;

  const next = lines.reduce(
    (least, [, from]) => (from && from > row ? Math.min(least, from) : least),
    Infinity,
  );
  const [first] = where((_, from) => from === next);
  if (first === undefined) return [];
  const above = lines[first - 1];
  return above?.[1] === null && above[0].trim() !== "" ? [first - 1] : [first];
}

export class PortPane {
  private readonly view = new EditorView({ parent: byId("port", HTMLElement) });
  private readonly linked = new Marks();
  private readonly chooser = byId("language", HTMLSelectElement);
  private readonly save = onClick("download-port", () => {
    // Python would import a file such as random.py in place of its own module.
    const ending = this.chooser.value === "rust" ? ".rs" : "_port.py";
    download(fileStem(this.project()) + ending, `${this.view.state.doc.toString()}\n`);
  });
  private lines: Port["lines"] = [];

  constructor(
    private readonly editor: Editor,
    private readonly project: () => Project,
  ) {
    this.chooser.onchange = this.translate;
  }

  readonly translate = latest("ported", async () => {
    const language = this.chooser.value as Language;
    const { doc } = this.editor.view.state;
    // Until it is up to date, it is not the port of the listing.
    this.save.disabled = true;
    const { lines, refusals } = await useTool("port", { ...this.project(), language });
    if (doc !== this.editor.view.state.doc) return;

    const reasons = refusals
      .slice(0, MOST_REFUSALS)
      .map((finding) => describe(finding, () => this.editor.select(finding)));
    if (reasons.length > 0)
      reasons.unshift(make("p", "", "This listing cannot be ported as it stands."));
    byId("refusals", HTMLElement).replaceChildren(...reasons);
    this.save.disabled = reasons.length > 0;
    this.show(lines, language);
  });

  /** Lights a row of the BASIC and the lines that it became. */
  link(row: number | null, from: "basic" | "port"): void {
    const { doc } = this.editor.view.state;
    const isReal = row !== null && row <= doc.lines;
    const rows = isReal ? linesFor(row, doc.line(row).text, this.lines).map((at) => at + 1) : [];
    light(this.view, this.linked, rows, from === "basic");
    light(this.editor.view, this.editor.linked, row === null ? [] : [row], from === "port");
  }

  private show(lines: Port["lines"], language: Language): void {
    this.lines = lines;
    const extensions = [
      lineNumbers(),
      drawSelection(),
      language === "rust" ? rustLanguage : pythonLanguage,
      syntaxHighlighting(COLOURS),
      this.linked.field,
      keymap.of([...standardKeymap, ...searchKeymap]),
      EditorState.readOnly.of(true),
      EditorView.darkTheme.of(true),
      EditorView.contentAttributes.of({ "aria-label": "The port", inputmode: "none" }),
      EditorView.updateListener.of(({ state, selectionSet }) => {
        if (!selectionSet) return;
        const line = state.doc.lineAt(state.selection.main.head);
        this.link(this.lines[line.number - 1]?.[1] ?? null, "port");
      }),
    ];
    this.view.setState(
      EditorState.create({ doc: lines.map(([text]) => text).join("\n"), extensions }),
    );
    const { doc, selection } = this.editor.view.state;
    this.link(doc.lineAt(selection.main.head).number, "basic");
  }
}
