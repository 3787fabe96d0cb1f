// Blocks and box lines are drawn as rectangles. From a font they would leave gaps between cells,
// and few fonts have the TRS-80's sextants or Commodore's shapes at all.

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** For U+2596 to U+259F: the quarters that are lit, from the top left in reading order. */
const QUADRANTS = [4, 8, 1, 13, 9, 7, 11, 2, 6, 14];

/** For each character, the arms that it has: up, right, down, left. */
const SHAPES = [
  "0101",
  "1010",
  "0110",
  "0011",
  "1100",
  "1001",
  "1110",
  "1011",
  "0111",
  "1101",
  "1111",
];
const LIGHT = "─│┌┐└┘├┤┬┴┼";
const HEAVY = "━┃┏┓┗┛┣┫┳┻╋";
const DOUBLE = "═║╔╗╚╝╠╣╦╩╬";
/** Drawn as square corners, because a font's would not meet the lines. */
const ROUNDED: Record<string, string> = { "╭": "┌", "╮": "┐", "╰": "└", "╯": "┘" };

/** Fills a part of the cell, given in fractions of it, on whole pixels. */
function part(
  context: CanvasRenderingContext2D,
  cell: Box,
  [left, top, right, bottom]: [number, number, number, number],
): void {
  const [x, y] = [Math.round(left * cell.width), Math.round(top * cell.height)];
  const [width, height] = [
    Math.round(right * cell.width) - x,
    Math.round(bottom * cell.height) - y,
  ];
  context.fillRect(cell.x + x, cell.y + y, width, height);
}

function mosaic(context: CanvasRenderingContext2D, cell: Box, rows: number, bits: number): void {
  for (let at = 0; at < 2 * rows; at++) {
    const [column, row] = [at & 1, at >> 1];
    if ((bits >> at) & 1) {
      part(context, cell, [column / 2, row / rows, (column + 1) / 2, (row + 1) / rows]);
    }
  }
}

function arms(context: CanvasRenderingContext2D, cell: Box, shape: string, weight: number): void {
  const thickness = weight * Math.max(1, Math.round(cell.width / 10));
  const hairline = thickness / weight;
  const x = ((cell.width - hairline) >> 1) - ((thickness - hairline) >> 1);
  const y = ((cell.height - hairline) >> 1) - ((thickness - hairline) >> 1);
  const [up, right, down, left] = Array.from(shape, (arm) => arm === "1");
  if (up) context.fillRect(cell.x + x, cell.y, thickness, y + thickness);
  if (right) context.fillRect(cell.x + x, cell.y + y, cell.width - x, thickness);
  if (down) context.fillRect(cell.x + x, cell.y + y, thickness, cell.height - y);
  if (left) context.fillRect(cell.x, cell.y + y, x + thickness, thickness);
}

function drawBlock(context: CanvasRenderingContext2D, cell: Box, code: number): void {
  if (code === 0x2580) part(context, cell, [0, 0, 1, 1 / 2]);
  else if (code <= 0x2588) part(context, cell, [0, (0x2588 - code) / 8, 1, 1]);
  else if (code <= 0x258f) part(context, cell, [0, 0, (0x2590 - code) / 8, 1]);
  else if (code === 0x2590) part(context, cell, [1 / 2, 0, 1, 1]);
  else if (code <= 0x2593) {
    context.globalAlpha = (code - 0x2590) / 4;
    part(context, cell, [0, 0, 1, 1]);
    context.globalAlpha = 1;
  } else if (code === 0x2594) part(context, cell, [0, 0, 1, 1 / 8]);
  else if (code === 0x2595) part(context, cell, [7 / 8, 0, 1, 1]);
  else mosaic(context, cell, 2, QUADRANTS[code - 0x2596] ?? 0);
}

/** Left, top, right and bottom, in eighths of a cell. */
type Bar = [number, number, number, number];
const LEFT: Bar = [0, 0, 1, 8];
const TOP: Bar = [0, 0, 8, 1];
const RIGHT: Bar = [7, 0, 8, 8];
const BOTTOM: Bar = [0, 7, 8, 8];
const WHOLE: Bar = [0, 0, 8, 8];

/** From U+1FB70: lines down, lines across, pairs of edges, and thick top and right edges. */
// prettier-ignore
const BARS: Bar[][] = [
  ...[1, 2, 3, 4, 5, 6].map((x): Bar[] => [[x, 0, x + 1, 8]]),
  ...[1, 2, 3, 4, 5, 6].map((y): Bar[] => [[0, y, 8, y + 1]]),
  [LEFT, BOTTOM], [LEFT, TOP], [RIGHT, TOP], [RIGHT, BOTTOM], [TOP, BOTTOM],
  [TOP, [0, 2, 8, 3], [0, 4, 8, 5], BOTTOM],
  ...[2, 3, 5, 6, 7].map((height): Bar[] => [[0, 0, 8, height]]),
  ...[2, 3, 5, 6, 7].map((width): Bar[] => [[8 - width, 0, 8, 8]]),
];

/** Half shades, checks and hatchings are all drawn at half strength. */
// prettier-ignore
const SHADED: Record<number, Bar> = {
  0x1fb8c: [0, 0, 4, 8], 0x1fb8d: [4, 0, 8, 8], 0x1fb8e: [0, 0, 8, 4], 0x1fb8f: [0, 4, 8, 8],
  0x1fb90: WHOLE, 0x1fb95: WHOLE, 0x1fb96: WHOLE, 0x1fb98: WHOLE, 0x1fb99: WHOLE,
};

/** Polygons, as the x and y of each corner in eighths of a cell. */
const RISING = [0, 7, 7, 0, 8, 0, 8, 1, 1, 8, 0, 8];
const FALLING = [0, 0, 1, 0, 8, 7, 8, 8, 7, 8, 0, 1];
const SLANTED: Record<string, number[][]> = {
  "◢": [[8, 0, 8, 8, 0, 8]],
  "◣": [[0, 0, 8, 8, 0, 8]],
  "◤": [[0, 0, 8, 0, 0, 8]],
  "◥": [[0, 0, 8, 0, 8, 8]],
  "╱": [RISING],
  "╲": [FALLING],
  "╳": [RISING, FALLING],
};

function drawCommodore(context: CanvasRenderingContext2D, cell: Box, character: string): boolean {
  const code = character.codePointAt(0) ?? 0;
  const [shaded, polygons] = [SHADED[code], SLANTED[character]];
  const bars = shaded ? [shaded] : BARS[code - 0x1fb70];
  context.globalAlpha = shaded ? 1 / 2 : 1;
  for (const [left, top, right, bottom] of bars ?? []) {
    part(context, cell, [left / 8, top / 8, right / 8, bottom / 8]);
  }
  context.globalAlpha = 1;
  for (const corners of polygons ?? []) {
    context.beginPath();
    for (let at = 0; at < corners.length; at += 2) {
      const [x = 0, y = 0] = corners.slice(at);
      context.lineTo(cell.x + (x * cell.width) / 8, cell.y + (y * cell.height) / 8);
    }
    context.fill();
  }
  return (bars ?? polygons) !== undefined;
}

/** Draws the character in the context's fill colour, if it is one of these. */
export function drawShape(
  context: CanvasRenderingContext2D,
  cell: Box,
  character: string,
  background: string,
): boolean {
  const code = character.codePointAt(0) ?? 0;
  if (code < 0x2500) return false;
  if (code >= 0x2580 && code <= 0x259f) {
    drawBlock(context, cell, code);
    return true;
  }
  if (code >= 0x1fb00 && code <= 0x1fb3b) {
    // Unicode leaves out the two patterns that are half blocks, 21 and 42.
    const index = code - 0x1fb00;
    mosaic(context, cell, 3, index + 1 + Math.floor(index / 20));
    return true;
  }
  for (const [index, family] of [LIGHT, HEAVY, DOUBLE].entries()) {
    const shape = SHAPES[family.indexOf(ROUNDED[character] ?? character)];
    if (shape === undefined) continue;
    arms(context, cell, shape, index + 1);
    if (family === DOUBLE) {
      context.fillStyle = background;
      arms(context, cell, shape, 1);
    }
    return true;
  }
  return drawCommodore(context, cell, character);
}
