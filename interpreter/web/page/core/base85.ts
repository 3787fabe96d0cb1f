// Four bytes as five characters, which makes the page a sixteenth smaller than base64 would.
// The digits are ASCII from `#` on, without the `<` and `\` that HTML and JSON would escape.

const DIGITS = Array.from({ length: 87 }, (_, at) => 35 + at).filter(
  (it) => it !== 60 && it !== 92,
);

/** A last group of n bytes is padded with zeros, and keeps n + 1 digits. */
export function toBase85(bytes: Uint8Array): string {
  const groups = Math.ceil(bytes.length / 4);
  const padded = new Uint8Array(4 * groups);
  padded.set(bytes);
  const [words, codes] = [new DataView(padded.buffer), new Uint8Array(5 * groups)];
  for (let group = 0; group < groups; group++) {
    let word = words.getUint32(4 * group);
    for (let at = 4; at >= 0; at--, word = Math.floor(word / 85)) {
      codes[5 * group + at] = DIGITS[word % 85] ?? 0;
    }
  }
  return new TextDecoder().decode(codes.subarray(0, bytes.length + groups));
}

export function fromBase85(text: string): Uint8Array<ArrayBuffer> {
  const values = new Uint8Array(128);
  for (const [value, code] of DIGITS.entries()) values[code] = value;
  const groups = Math.ceil(text.length / 5);
  // The highest digit makes up for those that the last group has lost.
  const codes = new Uint8Array(5 * groups).fill(DIGITS.at(-1) ?? 0);
  new TextEncoder().encodeInto(text, codes);
  const words = new DataView(new ArrayBuffer(4 * groups));
  for (let group = 0; group < groups; group++) {
    let word = 0;
    for (let at = 5 * group; at < 5 * group + 5; at++) {
      word = (Math.imul(word, 85) + (values[codes[at] ?? 0] ?? 0)) | 0;
    }
    words.setInt32(4 * group, word);
  }
  return new Uint8Array(words.buffer, 0, text.length - groups);
}
