// The screen of a screen program, on a canvas whose cells are whole pixels of the display.

import type { Frame, FrameRow } from "../core/protocol";
import { make } from "../dom";
import { DARK, css, rgb } from "./colours";
import { drawShape } from "./glyphs";

const RIGHT_HALF = "\0";
/** For each of these, whether its upper and its lower half are in the colour of the text. */
const HALVES: Record<string, [boolean, boolean] | undefined> = {
  " ": [false, false],
  [RIGHT_HALF]: [false, false],
  "▀": [true, false],
  "▄": [false, true],
  "█": [true, true],
};
const HAS_LETTERS = new RegExp(`[^${Object.keys(HALVES).join("")}]`);
const BLINK_MS = 500;
const TEXT_LAG_MS = 150;
/** A cell narrower than this many pixels is drawn larger and scaled, so that no room is wasted. */
const FEWEST_PIXELS = 8;
/** A character's width, and a line's height, over the size of the font. */
const [ADVANCE, LINE_HEIGHT] = [0.6, 1.2];

export class Grid {
  private readonly canvas = make("canvas", "");
  /** The same as text, for a screen reader. */
  private readonly text = make("pre", "unseen");
  readonly face = make("div", "face", this.canvas, this.text);
  private readonly area = make("div", "area", this.face);
  readonly element = make("div", "screen", this.area);

  private frame: Frame | null = null;
  /** What each row of the canvas shows now. */
  private drawn: FrameRow[] = [];
  /** Backgrounds and half blocks, as two pixels for each cell. Scaling it up draws them all. */
  private readonly mosaic = make("canvas", "");
  /** The rows of `text` that have more than pixels. */
  private letters: string | undefined;
  private textTimer: ReturnType<typeof setTimeout> | undefined;
  private isBlinkedOff = false;
  private cell = { width: 1, height: 1 };

  constructor() {
    this.canvas.ariaHidden = "true";
    const redraw = (): void => {
      this.fit();
      this.draw();
    };
    new ResizeObserver(redraw).observe(this.area);
    void document.fonts.load('1em "Plex Mono"').then(redraw);
    setInterval(() => {
      this.isBlinkedOff = !this.isBlinkedOff;
      if (this.frame?.rows.some((row) => row.blinking.length > 0)) this.draw();
    }, BLINK_MS);
  }

  show(frame: Frame): void {
    const isResized =
      frame.columns !== this.frame?.columns || frame.rows.length !== this.frame.rows.length;
    this.frame = frame;
    if (isResized) this.fit();
    this.draw();
    // Laying out text is a fifth of a frame's work, so it may lag where only pixels have moved.
    const letters = frame.rows.map(({ text }) => (HAS_LETTERS.test(text) ? text : "")).join("\n");
    if (letters !== this.letters) this.showText();
    else this.textTimer ??= setTimeout(this.showText, TEXT_LAG_MS);
    this.letters = letters;
    this.face.classList.toggle("has-cursor", frame.showsCursor && frame.cursor !== null);
    this.face.style.setProperty("--row", String(frame.cursor?.row ?? frame.rows.length - 1));
    this.face.style.setProperty("--column", String(frame.cursor?.column ?? 0));
  }

  private readonly showText = (): void => {
    clearTimeout(this.textTimer);
    this.textTimer = undefined;
    const lines = this.frame?.rows.map(({ text }) => text.replaceAll(RIGHT_HALF, "").trimEnd());
    this.text.textContent = lines?.join("\n") ?? "";
  };

  private fit(): void {
    if (!this.frame) return;
    const [columns, rows] = [this.frame.columns, this.frame.rows.length];
    // Games for 80 columns draw a square as two cells. The machines with 40 had wide letters.
    const aspect = columns > 40 ? 2 : 1.25;
    this.area.style.aspectRatio = `${columns} / ${rows * aspect}`;
    const area = this.area.getBoundingClientRect();
    const scale = devicePixelRatio;
    const fitting = Math.min(area.width / columns, area.height / rows / aspect) * scale;
    const shown = fitting < FEWEST_PIXELS * scale ? fitting : Math.floor(fitting);
    const width = Math.max(FEWEST_PIXELS, Math.ceil(shown));
    // An even height makes the two halves of a cell alike.
    this.cell = { width, height: 2 * Math.floor((width * aspect) / 2) };
    [this.mosaic.width, this.mosaic.height] = [columns, 2 * rows];
    this.canvas.width = columns * this.cell.width;
    this.canvas.height = rows * this.cell.height;
    const cell = { width: shown, height: (this.cell.height * shown) / width };
    const { style } = this.face;
    this.canvas.style.width = `${(columns * cell.width) / scale}px`;
    style.setProperty("--cell-width", `${cell.width / scale}px`);
    style.setProperty("--cell-height", `${cell.height / scale}px`);
    // A canvas that starts between two pixels is blurred.
    style.left = `${Math.floor((area.width * scale - columns * cell.width) / 2) / scale}px`;
    style.top = `${Math.floor((area.height * scale - rows * cell.height) / 2) / scale}px`;
    this.drawn = [];
  }

  private draw(): void {
    const context = this.canvas.getContext("2d", { alpha: false });
    if (!context || !this.frame) return;
    const rows = this.frame.rows.map((row) => (this.isBlinkedOff ? withoutBlinking(row) : row));
    this.mosaic.getContext("2d")?.putImageData(mosaicOf(rows, this.frame.columns), 0, 0);
    context.font = `${this.cell.height / LINE_HEIGHT}px "Plex Mono", monospace`;
    context.textAlign = "center";
    context.imageSmoothingEnabled = false;
    const isChanged = rows.map((row, at) => {
      const old = this.drawn[at];
      return old?.text !== row.text || old.colours.some((it, n) => it !== row.colours[n]);
    });
    this.drawn = rows;
    // Each run of changed rows is scaled up in one go, which is what makes a full redraw quick.
    for (let first = isChanged.indexOf(true); first >= 0;) {
      const end = [...isChanged, false].indexOf(false, first);
      const [count, { height }] = [end - first, this.cell];
      const from = [0, 2 * first, this.mosaic.width, 2 * count] as const;
      context.drawImage(this.mosaic, ...from, 0, first * height, this.canvas.width, count * height);
      first = isChanged.indexOf(true, end);
    }
    for (const [at, row] of rows.entries()) {
      if (isChanged[at] && HAS_LETTERS.test(row.text)) this.drawLetters(context, at, row);
    }
  }

  private drawLetters(context: CanvasRenderingContext2D, row: number, cells: FrameRow): void {
    const { width, height } = this.cell;
    const y = row * height;
    const stretch = width / ADVANCE / (height / LINE_HEIGHT);
    // A tall letter must not leave marks in a row that is not drawn again.
    context.save();
    context.beginPath();
    context.rect(0, y, this.canvas.width, height);
    context.clip();
    const characters = Array.from(cells.text);
    for (const [at, character] of characters.entries()) {
      if (character in HALVES) continue;
      const [text = 0, background = 0] = cells.colours.slice(2 * at, 2 * at + 2);
      const x = at * width;
      context.fillStyle = css(text, DARK);
      if (drawShape(context, { x, y, width, height }, character, css(background, DARK))) continue;
      const span = characters[at + 1] === RIGHT_HALF ? 2 * width : width;
      context.setTransform(stretch, 0, 0, 1, x + span / 2, y + Math.round(height * 0.77));
      context.fillText(character, 0, 0, (span + 1) / stretch);
      context.resetTransform();
    }
    context.restore();
  }
}

function withoutBlinking(row: FrameRow): FrameRow {
  if (row.blinking.length === 0) return row;
  const colours = [...row.colours];
  for (const column of row.blinking) colours[2 * column] = colours[2 * column + 1] ?? 0;
  return { ...row, colours };
}

function mosaicOf(rows: FrameRow[], columns: number): ImageData {
  const image = new ImageData(columns, 2 * rows.length);
  const pixels = new DataView(image.data.buffer);
  for (const [row, { text, colours }] of rows.entries()) {
    let column = 0;
    for (const character of text) {
      const isLit = HALVES[character];
      for (let half = 0; half < 2; half++) {
        const colour = rgb(colours[2 * column + (isLit?.[half] ? 0 : 1)] ?? 0, DARK);
        pixels.setUint32(4 * ((2 * row + half) * columns + column), (colour << 8) | 0xff);
      }
      column++;
    }
  }
  return image;
}
