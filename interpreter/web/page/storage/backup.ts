// All of the user's work as one file, since a browser may drop its storage.

import { download } from "../dom";
import { Files } from "../play/files";
import type { Entry, Library } from "./library";
import { type Program, fromJson, toJson } from "./listing";

const [FORMAT, VERSION] = ["retrobasic backup", 1];

function filesOf(entry: Entry): Files {
  return new Files(entry.id, entry.files, () => undefined);
}

export function downloadBackup(library: Library): void {
  library.refresh();
  const programs = [...library.games, ...library.stored].flatMap((entry): object[] => {
    const { origin, listing } = entry;
    const files = [...filesOf(entry).all()];
    if (origin !== "game") return [{ origin, ...toJson({ listing, files }) }];
    return files.length === 0 ? [] : [{ origin, name: listing.name, text: "", files }];
  });
  const json = JSON.stringify({ format: FORMAT, version: VERSION, programs }, null, 1);
  download(`retrobasic-${new Date().toISOString().slice(0, 10)}.json`, json);
}

function parse(json: string): (Program & { origin: unknown })[] {
  try {
    const { format, version, programs } = JSON.parse(json) as Record<string, unknown>;
    if (format !== FORMAT || version !== VERSION) throw new TypeError("another format");
    const all = programs as { origin: unknown }[];
    return all.map((fields) => ({ origin: fields.origin, ...fromJson(fields) }));
  } catch (error) {
    throw new Error("it is not a whole backup from this page", { cause: error });
  }
}

/** Adds what is missing, and replaces nothing. Gives a report for the user. */
export function restoreBackup(library: Library, json: string): string {
  const notes: string[] = [];
  let added = 0;
  for (const program of parse(json)) {
    const { origin, listing } = program;
    const namesakes = [...library.games, ...library.stored].filter((entry) =>
      origin === "game"
        ? entry.origin === "game" && entry.listing.name === listing.name
        : entry.origin === origin &&
          entry.listing.text === listing.text &&
          entry.listing.name.startsWith(listing.name),
    );
    const [known] = namesakes;
    if (known) {
      notes.push(...mergeFiles(known, program));
    } else {
      library.add(program, origin === "link" ? "link" : "own");
      added++;
    }
  }
  return [`Restored ${added} program${added === 1 ? "" : "s"}.`, ...notes].join(" ");
}

function mergeFiles(entry: Entry, backup: Program): string[] {
  const files = filesOf(entry);
  return backup.files.flatMap(([name, data]) => {
    const present = files.all();
    const isFree = (free: string): boolean => (present.get(free) ?? data) === data;
    let free = name;
    for (let number = 2; !isFree(free); number++) free = `${name}.${number}`;
    const failure = files.write(free, data);
    const whose = `${entry.listing.name}'s file ${name}`;
    if (failure !== null) return [`${whose} was not restored: ${failure}.`];
    return free === name ? [] : [`${whose} has changed, so the backup's is now ${free}.`];
  });
}
