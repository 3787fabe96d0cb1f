// What `check` finds: underlined in the editor, and listed below it.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { EditorView, ViewUpdate } from "@codemirror/view";
import type { Finding, Span } from "../core/protocol";
import { button, byId, make } from "../dom";
import { advice, describe, withCode } from "../play/findings";

const MOST_LISTED = 100;

export class Problems {
  private readonly list = byId("faults", HTMLElement);
  private findings: Finding[] = [];
  /** The text that the findings are about. */
  private checked: Text | null = null;
  /** The row that the user has been typing on and has not left. Its problems are held back. */
  private typingRow: number | null = null;

  constructor(
    private readonly view: EditorView,
    private readonly reveal: (span: Span) => void,
  ) {}

  set(findings: Finding[]): void {
    [this.findings, this.checked] = [findings, this.view.state.doc];
    this.show();
  }

  /** Forgets the last listing. */
  clear(): void {
    this.typingRow = null;
    this.set([]);
  }

  follow(update: ViewUpdate): void {
    const { doc, selection } = update.state;
    const row = doc.lineAt(selection.main.head).number;
    const before = this.typingRow;
    const isTyped = update.transactions.some(
      (t) => t.isUserEvent("input.type") || t.isUserEvent("delete"),
    );
    if (isTyped) this.typingRow = row;
    else if (update.docChanged || row !== before || !update.view.hasFocus) this.typingRow = null;
    // An editor cannot be changed while it tells of a change.
    if (this.typingRow !== before) queueMicrotask(() => this.show());
  }

  private show(): void {
    const { state } = this.view;
    // The check of the new text is on its way.
    if (state.doc !== this.checked) return;
    const shown = this.findings.filter(
      (finding) => state.doc.lineAt(finding.from).number !== this.typingRow,
    );
    const underlined = shown.filter((finding) => finding.severity !== "note");
    this.view.dispatch(
      setDiagnostics(
        state,
        underlined.map((finding) => this.diagnostic(finding)),
      ),
    );

    const items = shown.slice(0, MOST_LISTED).map((finding) => {
      const text = describe(finding, () => this.reveal(finding));
      return make("li", "", text, ...this.fixButton(finding));
    });
    if (shown.length > MOST_LISTED) {
      items.push(make("li", "quiet", `and ${shown.length - MOST_LISTED} more`));
    }
    this.list.replaceChildren(...items);
  }

  private diagnostic(finding: Finding): Diagnostic {
    return {
      from: finding.from,
      to: finding.to,
      severity: finding.severity === "error" ? "error" : "warning",
      message: finding.message,
      renderMessage: () =>
        make(
          "div",
          "finding",
          ...withCode(finding.message),
          ...advice(finding),
          ...this.fixButton(finding),
        ),
    };
  }

  private fixButton({ fix }: Finding): HTMLElement[] {
    if (!fix) return [];
    const { view, checked } = this;
    const apply = (): void => {
      // Its offsets are right only for the text that was checked.
      if (view.state.doc !== checked) return;
      view.dispatch({
        changes: { from: fix.from, to: fix.to, insert: fix.text },
        selection: { anchor: fix.from + fix.text.length },
        scrollIntoView: true,
        userEvent: "fix",
      });
      view.focus();
    };
    return [button("fix", "Fix", apply)];
  }
}
