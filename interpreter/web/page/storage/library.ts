// The programs on the page. The user's own are saved in the browser at every change.

import type { Catalogue } from "../core/protocol";
import { Files } from "../play/files";
import { type Program, fromJson, plainProgram, toJson } from "./listing";

const PREFIX = "retrobasic/listing/";

export interface Entry extends Program {
  /** Also names the program's files, so nothing in a listing or a link may choose it. */
  id: string;
  /** Only the user's own is ever changed: editing any other makes a copy. */
  origin: "game" | "example" | "link" | "own";
}

function randomId(): string {
  const words = crypto.getRandomValues(new Uint32Array(3));
  return Array.from(words, (word) => word.toString(36)).join("");
}

export class Library {
  readonly games: Entry[];
  /** Called when a program has been saved, or could not be. */
  onSave = (): void => undefined;
  private readonly entries = new Map<string, Entry>();
  /** What this tab last read or wrote for each entry, to notice the writes of another. */
  private readonly seen = new Map<string, string>();
  private readonly failed = new Set<Entry>();
  private hasAskedToPersist = false;

  constructor(games: Catalogue["games"]) {
    this.games = games.map(({ name, text }) => ({
      id: `game-${name}`,
      origin: "game",
      ...plainProgram(name, text),
    }));
    this.refresh();
  }

  /** The user's programs, and those from links. */
  get stored(): Entry[] {
    return [...this.entries.values()].sort((a, b) => a.listing.name.localeCompare(b.listing.name));
  }

  get own(): Entry[] {
    return this.stored.filter((entry) => entry.origin === "own");
  }

  /** Those that the browser would not take. */
  get unsaved(): Entry[] {
    return [...this.failed];
  }

  find(id: string): Entry | undefined {
    return this.games.find((game) => game.id === id) ?? this.entries.get(id);
  }

  /** Takes in what other tabs have saved or deleted. A program that they changed is a new entry. */
  refresh(): void {
    for (const id of new Set([...this.seen.keys(), ...this.storedIds()])) {
      if (!this.isChangedElsewhere(id)) continue;
      const old = this.entries.get(id);
      this.load(id);
      // This tab has the only copy of its text, so it goes on as a program of its own.
      if (old && this.failed.has(old)) {
        old.id = randomId();
        old.listing = { ...old.listing, name: this.freeName(old.listing.name) };
        this.entries.set(old.id, old);
      }
    }
    for (const entry of this.unsaved) this.save(entry);
  }

  isChangedElsewhere(id: string): boolean {
    return this.read(id) !== (this.seen.get(id) ?? null);
  }

  /** The name, with a number after it if a program other than `owner` has it in either case. */
  freeName(wanted: string, owner?: Entry): string {
    const others = [...this.games, ...this.entries.values()].filter((entry) => entry !== owner);
    const taken = new Set(others.map((entry) => entry.listing.name.toLowerCase()));
    const stem = wanted.replace(/ \(\d+\)$/, "");
    let name = wanted;
    for (let number = 2; taken.has(name.toLowerCase()); number++) {
      name = /\d$/.test(stem) ? `${stem} (${number})` : `${stem} ${number}`;
    }
    return name;
  }

  /** Adds and saves a program, under a name that no other has. */
  add({ listing, files }: Program, origin: "own" | "link" = "own"): Entry {
    const name = this.freeName(listing.name);
    const entry = { id: randomId(), origin, listing: { ...listing, name }, files };
    this.entries.set(entry.id, entry);
    this.save(entry);
    return entry;
  }

  /** The same text from a link is the same program, and finds what it saved before. */
  receive(program: Program): Entry {
    const known = this.stored.find(
      ({ origin, listing }) => origin === "link" && listing.text === program.listing.text,
    );
    if (!known) return this.add(program, "link");
    known.listing = { ...program.listing, name: this.freeName(program.listing.name, known) };
    known.files = program.files;
    this.save(known);
    return known;
  }

  save(entry: Entry): void {
    const json = JSON.stringify({ origin: entry.origin, ...toJson(entry) });
    try {
      localStorage.setItem(PREFIX + entry.id, json);
      this.seen.set(entry.id, json);
      this.failed.delete(entry);
      if (entry.origin === "own") this.askToPersist();
    } catch {
      this.failed.add(entry);
    }
    this.onSave();
  }

  /** Deletes it with its files. */
  remove(entry: Entry): void {
    new Files(entry.id, [], () => undefined).clear();
    if (this.read(entry.id) !== null) localStorage.removeItem(PREFIX + entry.id);
    this.entries.delete(entry.id);
    this.seen.delete(entry.id);
    this.failed.delete(entry);
    // There may be room for the unsaved now.
    this.refresh();
    this.onSave();
  }

  /** Otherwise a browser may clear the storage to make room. Only a secure page can ask. */
  private askToPersist(): void {
    if (this.hasAskedToPersist || !isSecureContext) return;
    this.hasAskedToPersist = true;
    navigator.storage.persist().catch(() => undefined);
  }

  private storedIds(): string[] {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
      return keys.map((key) => key.slice(PREFIX.length));
    } catch {
      // Storage is turned off, and the first save will say so.
      return [];
    }
  }

  private read(id: string): string | null {
    try {
      return localStorage.getItem(PREFIX + id);
    } catch {
      return null;
    }
  }

  private load(id: string): void {
    const json = this.read(id);
    if (json === null) {
      this.seen.delete(id);
      this.entries.delete(id);
      return;
    }
    this.seen.set(id, json);
    try {
      const fields = JSON.parse(json) as { origin?: unknown };
      const origin = fields.origin === "link" ? "link" : "own";
      this.entries.set(id, { id, origin, ...fromJson(fields) });
    } catch {
      // Whatever has damaged it, the user may be able to rescue some of the text.
      this.entries.set(id, { id, origin: "own", ...plainProgram("damaged", json) });
    }
  }
}
