// Words and names that complete as they are typed.

import { type CompletionSource, acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { moveCompletionSelection, selectedCompletion } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import type { Project } from "../core/protocol";
import { make } from "../dom";
import { helpEntry } from "../learn/reference";
import { useTool } from "./tools";

/** Tab takes the first choice. Enter does not, as it would change the last word of a line. */
function acceptFirst(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

export function completion(project: () => Project): Extension {
  const source: CompletionSource = async ({ state, pos, explicit }) => {
    if (!explicit && !/[\w$.]/.test(state.sliceDoc(pos - 1, pos))) return null;
    const found = await useTool("complete", { ...project(), text: state.doc.toString(), at: pos });
    if (!found) return null;
    const options = found.options.map(({ label, kind, help }) => ({
      label,
      type: kind,
      ...(help.length > 0 && { info: () => make("div", "help", ...help.map(helpEntry)) }),
    }));
    return { from: found.from, options, filter: false };
  };
  return [
    autocompletion({
      override: [source],
      selectOnOpen: false,
      icons: false,
      interactionDelay: 0,
      optionClass: ({ type }) => `t-${type ?? ""}`,
    }),
    keymap.of([{ key: "Tab", run: acceptFirst }]),
  ];
}
