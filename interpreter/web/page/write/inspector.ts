// The variables and the call stack of a program that has paused or failed.

import type { Inspection, Span, VariableRow } from "../core/protocol";
import { button, byId, make } from "../dom";
import { lineOf } from "../play/findings";

export interface Owner {
  inspect(frame: number, open: string[]): Promise<Inspection | undefined>;
  reveal(span: Span): void;
}

export class Inspector {
  private readonly element = byId("inspector", HTMLElement);
  private readonly table = byId("variables", HTMLElement);
  /** The call whose variables show, counted from the innermost. */
  private frame = 0;
  /** The keys of the rows that show their parts. */
  private readonly open = new Set<string>();
  /** The values at this pause and the last, to show which have changed. */
  private values = new Map<string, string>();
  private earlier = new Map<string, string>();

  constructor(private readonly owner: Owner) {}

  /** Shows a new pause. */
  async show(): Promise<void> {
    [this.frame, this.earlier, this.values] = [0, this.values, new Map<string, string>()];
    await this.refresh();
  }

  hide(): void {
    this.element.hidden = true;
    this.values.clear();
  }

  private async refresh(): Promise<void> {
    const inspection = await this.owner.inspect(this.frame, [...this.open]);
    if (!inspection) return;
    const { scopes, frames, moreFrames } = inspection;
    const rows = scopes.flatMap(({ name, rows }) => {
      const heading = make("th", "scope", name);
      heading.colSpan = 2;
      const title = scopes.length > 1 ? [make("tr", "", heading)] : [];
      return [...title, ...rows.map((row) => this.row(row))];
    });
    const focused = (document.activeElement as HTMLElement | null)?.dataset.key;
    this.table.replaceChildren(...rows);
    const buttons = [...this.table.querySelectorAll("button")];
    buttons.find((toggle) => toggle.dataset.key === focused)?.focus();

    const items = frames.map(({ name, place }, frame) => {
      const call = button("place", place ? `${name}, ${lineOf(place)}` : name, () => {
        this.frame = frame;
        if (place) this.owner.reveal(place);
        void this.refresh();
      });
      call.ariaCurrent = String(frame === this.frame);
      return make("li", "", call);
    });
    if (moreFrames > 0) items.push(make("li", "quiet", `and ${moreFrames} more`));
    byId("calls", HTMLElement).replaceChildren(...items);
    this.element.hidden = false;
  }

  private row({ key, depth, name, value, isOpen }: VariableRow): HTMLElement {
    const heading = make("th", "", name);
    heading.scope = "row";
    heading.style.paddingLeft = `${2 * depth}ch`;
    if (isOpen !== null) {
      const toggle = button("toggle", name, () => {
        if (!this.open.delete(key)) this.open.add(key);
        void this.refresh();
      });
      toggle.ariaExpanded = String(isOpen);
      toggle.dataset.key = key;
      heading.replaceChildren(toggle);
    }
    // Two calls of one procedure have the same keys.
    const isChanged = this.frame === 0 && (this.earlier.get(key) ?? value) !== value;
    if (this.frame === 0) this.values.set(key, value);
    return make("tr", isChanged ? "changed" : "", heading, make("td", "", value));
  }
}
