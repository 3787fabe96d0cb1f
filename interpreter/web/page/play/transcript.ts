// What a line program has printed.

import type { Pen } from "../core/protocol";
import { make } from "../dom";
import { TRANSCRIPT_COLUMNS, TRANSCRIPT_LINES } from "../limits";
import { LIGHT, PLAIN, DARK, css } from "./colours";

interface Cell {
  character: string;
  pen: Pen;
}

/** The type shrinks to fit the widest line so far, between these widths. */
const [FEWEST_COLUMNS, MOST_COLUMNS] = [40, 82];
/** More changes of colour than this in what is kept would make the page slow. */
const MOST_SPANS = 5000;
/** Control characters, line separators, and the marks that reorder text. */
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/u;

function render(cells: Cell[]): (Node | string)[] {
  const runs: { text: string; pen: Pen }[] = [];
  for (const { character, pen } of cells) {
    const last = runs.at(-1);
    if (last?.pen === pen) last.text += character;
    else runs.push({ text: character, pen });
  }
  return runs.map(({ text, pen }) => {
    const own = [pen.text, pen.background].filter(
      (it) => it === PLAIN.text || it === PLAIN.background,
    );
    if (pen.text === PLAIN.text && own.length === 2 && !pen.blinks) return text;
    const span = make("span", pen.blinks ? "blinking" : "", text);
    // A program that chooses its background has chosen it for a screen.
    const palette = own.includes(PLAIN.background) ? LIGHT : DARK;
    span.style.color = css(pen.text, palette);
    span.style.background = css(pen.background, palette);
    return span;
  });
}

export class Transcript {
  /** The unfinished line. */
  private readonly current = make("span", "");
  private readonly log = make("div", "log", this.current);
  readonly sheet = make("div", "sheet", this.log);
  readonly element = make("div", "transcript", this.sheet);

  pen = PLAIN;
  private cells: Cell[] = [];
  private column = 0;
  private widest = 0;
  /** Lines that are finished, and wait for `flush`. */
  private finished: (Cell[] | HTMLElement)[] = [];
  private spans = 0;
  /** False while the reader has scrolled back. */
  private isFollowing = true;
  private lastTop = 0;

  constructor() {
    this.log.role = "log";
    this.log.ariaLabel = "Output";
    // A line is drawn again when it is finished, and only its new text should be read out.
    this.log.ariaAtomic = "false";
    this.element.onscroll = (): void => {
      const { scrollTop, scrollHeight, clientHeight } = this.element;
      // More text may have come since a scroll to the end, so only a move up means scrolling back.
      const moved = scrollTop - this.lastTop;
      this.lastTop = scrollTop;
      if (scrollHeight - scrollTop - clientHeight > 4) this.isFollowing &&= moved >= 0;
      else if (!this.isFollowing && moved > 0) this.follow();
    };
    // A scroll is reported late, by when the next line may have undone it.
    const leaveEnd = (isUpward: boolean): void => {
      if (isUpward && this.lastTop > 0) this.isFollowing = false;
    };
    // Not passive, so that the browser scrolls only after this has run.
    const blocking = { passive: false };
    this.element.addEventListener("wheel", ({ deltaY }) => leaveEnd(deltaY < 0), blocking);
    this.element.addEventListener("touchmove", () => leaveEnd(true), { passive: true });
    new ResizeObserver(() => this.keepAtEnd()).observe(this.element);
  }

  /** The unfinished line, which is the question when a program waits for a reply. */
  get prompt(): string {
    return this.cells.map((cell) => cell.character).join("");
  }

  reset(): void {
    this.log.replaceChildren(this.current);
    [this.pen, this.cells, this.finished] = [PLAIN, [], []];
    this.column = this.widest = this.spans = 0;
    this.follow();
  }

  write(text: string): void {
    for (const character of text) {
      if (character === "\n") this.endLine();
      else if (character === "\r") this.column = 0;
      else if (character === "\b") this.column = Math.max(0, this.column - 1);
      else if (character === "\t")
        this.column = Math.min((this.column | 7) + 1, TRANSCRIPT_COLUMNS);
      else if (!UNPRINTABLE.test(character)) this.put(character);
    }
  }

  /** Puts a message between lines. */
  insert(element: HTMLElement): void {
    if (this.cells.length > 0) this.endLine();
    this.finished.push(element);
  }

  /** CLS draws a rule, so that nothing is lost. */
  rule(): void {
    const isBlank = this.log.childElementCount === 1 && this.finished.length === 0;
    if (!isBlank || this.cells.length > 0) this.insert(make("hr", ""));
  }

  /** Goes to the end, and stays there. */
  follow(): void {
    this.isFollowing = true;
    this.flush();
  }

  /** Shows all that has been written, unless that would drop lines from under the reader. */
  flush(): void {
    this.finished = this.finished.slice(-TRANSCRIPT_LINES);
    const isFull = this.log.childElementCount + this.finished.length > TRANSCRIPT_LINES;
    if (isFull && !this.isFollowing) return;
    for (const line of this.finished.splice(0)) {
      const element = Array.isArray(line) ? make("div", "line", ...render(line)) : line;
      this.spans += element.childElementCount;
      this.current.before(element);
    }
    let excess = this.log.childElementCount - 1 - TRANSCRIPT_LINES;
    while (excess-- > 0 || this.spans > MOST_SPANS) {
      this.spans -= this.log.firstElementChild?.childElementCount ?? 0;
      this.log.firstElementChild?.remove();
    }
    this.current.replaceChildren(...render(this.cells));
    const columns = Math.min(Math.max(this.widest + 1, FEWEST_COLUMNS), MOST_COLUMNS);
    this.element.style.setProperty("--columns", String(columns));
    this.keepAtEnd();
  }

  private keepAtEnd(): void {
    if (!this.isFollowing) return;
    this.element.scrollTop = this.element.scrollHeight;
    this.lastTop = this.element.scrollTop;
  }

  private put(character: string): void {
    if (this.column >= TRANSCRIPT_COLUMNS) this.endLine();
    while (this.cells.length < this.column) this.cells.push({ character: " ", pen: PLAIN });
    this.cells[this.column++] = { character, pen: this.pen };
    if (character !== " ") this.widest = Math.max(this.widest, this.column);
  }

  private endLine(): void {
    this.finished.push(this.cells);
    [this.cells, this.column] = [[], 0];
  }
}
