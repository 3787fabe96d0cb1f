// The other listings that a program can CHAIN to or INCLUDE.

import { fromLatin1 } from "../core/bytes";
import type { Files } from "./files";

/** The text of each, by its name in lower case and without `.bas`. */
export type Programs = Map<string, string>;

export function programKey(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/\.bas$/, "");
}

/** A link or an export carries them as files. */
export function programsIn(files: Files): Programs {
  const listings = [...files.all()].filter(([name]) => /\.bas$/i.test(name));
  const decoder = new TextDecoder();
  return new Map(
    listings.map(([name, data]) => [programKey(name), decoder.decode(fromLatin1(data))]),
  );
}
