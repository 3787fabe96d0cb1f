// A finding in words.

import type { Finding, Place } from "../core/protocol";
import { make } from "../dom";

/** Messages and help mark code with backquotes. */
export function withCode(text: string): (Node | string)[] {
  const parts = text.split("`");
  if (parts.length % 2 === 0) return [text];
  return parts.map((part, at) => (at % 2 === 1 ? make("code", "", part) : part));
}

export function advice(finding: Finding): HTMLElement[] {
  const lines = finding.help === null ? finding.notes : [...finding.notes, finding.help];
  return lines.map((line) => make("div", "advice", ...withCode(line)));
}

export function problem(message: string): HTMLElement {
  return make("div", "finding error", ...withCode(message));
}

/** With `reveal`, the line's number is a button that calls it. */
export function describe(finding: Finding, reveal?: () => void): HTMLElement {
  const element = make("div", `finding ${finding.severity}`);
  if (finding.line !== null || reveal) {
    const label = finding.line === null ? "Show" : `Line ${finding.line}`;
    const place = make(reveal ? "button" : "b", "place", label);
    place.onclick = reveal ?? null;
    element.append(place, " ");
  }
  element.append(...withCode(finding.message), ...advice(finding));
  return element;
}

/** `line 3`, or `line 3 of lib.bas`. */
export function lineOf({ line, file }: Place): string {
  return file === null ? `line ${line}` : `line ${line} of ${file}`;
}
