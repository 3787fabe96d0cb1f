// The colours that the core's numbers stand for, as 0xRRGGBB.

import type { Colour, Pen } from "../core/protocol";

export const PLAIN: Pen = { text: 16, background: 17, blinks: false };

/** The PC's sixteen, and then the usual text and background. */
// prettier-ignore
export const DARK = [
  0x000000, 0x3a5fd9, 0x2fae4a, 0x22a9b0, 0xcf3b30, 0xb04cc0, 0xc79a22, 0xc4c7c0,
  0x6f756d, 0x6f9bff, 0x62f27c, 0x62eef2, 0xff6b5e, 0xf584ff, 0xffe55c, 0xffffff,
  0xd9e4d0, 0x0b0f0c,
];

/** The same, made to be read on the transcript's light background. */
// prettier-ignore
export const LIGHT = [
  0x000000, 0x1d3a9e, 0x1f6b2c, 0x0f6670, 0xa3221a, 0x7d2a8a, 0x7a5600, 0x4a443a,
  0x6b6455, 0x2450d6, 0x1a7a2e, 0x0b7480, 0xc4281c, 0x9c2fae, 0x8a6200, 0x000000,
  0x2a241c, 0xf3e9cf,
];

export function rgb(colour: Colour, palette: number[]): number {
  return palette[colour] ?? colour & 0xffffff;
}

export function css(colour: Colour, palette: number[]): string {
  return `#${rgb(colour, palette).toString(16).padStart(6, "0")}`;
}
