// What a link or an export must carry besides the listing.

import { toLatin1 } from "../core/bytes";
import type { Listing } from "../core/protocol";
import type { Files } from "../play/files";
import { type Programs, programKey, programsIn } from "../play/programs";
import { useTool } from "../write/tools";

export interface Attachment {
  name: string;
  data: string;
  /** False for a program that a computed name may or may not mean. */
  isNeeded: boolean;
}

/** The program's files, and then the listings that it chains to or includes, at any remove. */
export async function attachments(
  listing: Listing,
  files: Files,
  programs: Programs,
): Promise<{ found: Attachment[]; missing: string[] }> {
  const needed = new Set<string>();
  let hasComputedName = false;
  const texts = [listing.text];
  for (const text of texts) {
    for (const name of await useTool("dependencies", {
      ...listing,
      text,
      programs: [...programs],
    })) {
      if (name === null) hasComputedName = true;
      else if (!needed.has(programKey(name))) texts.push(programs.get(programKey(name)) ?? "");
      if (name !== null) needed.add(programKey(name));
    }
  }

  const found = Array.from(files.all(), ([name, data]) => ({ name, data, isNeeded: true }));
  const carried = programsIn(files);
  for (const [key, text] of programs) {
    if (carried.has(key) || !(needed.has(key) || hasComputedName)) continue;
    const data = toLatin1(new TextEncoder().encode(text));
    found.push({ name: `${key}.bas`, data, isNeeded: needed.has(key) });
  }
  return { found, missing: [...needed].filter((key) => !programs.has(key)) };
}
