// Files that are dropped on the page, or chosen with Open: listings and backups.

import { byId, messageOf, onClick } from "../dom";
import { BACKUP_BYTES, LISTING_BYTES } from "../limits";
import { dismiss, notify } from "../notice";
import { useTool } from "../write/tools";
import { restoreBackup } from "./backup";
import type { Entry, Library } from "./library";
import { fromJson } from "./listing";

async function read(file: File, library: Library, notes: string[]): Promise<Entry | undefined> {
  const isBackup = /\.json$/i.test(file.name);
  const limit = isBackup ? BACKUP_BYTES : LISTING_BYTES;
  if (file.size > limit) throw new Error(`it is over the limit of ${limit >> 20} MB`);
  if (isBackup) {
    notes.push(restoreBackup(library, await file.text()));
    return undefined;
  }
  const bytes = Array.from(new Uint8Array(await file.arrayBuffer()));
  const { text, dialect, warnings } = await useTool("decode", { bytes });
  notes.push(...warnings.map((warning) => `${file.name}: ${warning}.`));
  const program = fromJson({ name: file.name.replace(/\.[^.]*$/, ""), text, dialect });
  const name = program.listing.name.toLowerCase();
  // If its name was taken the first time, it was given a number.
  const isSame = ({ listing }: Entry): boolean =>
    listing.text === program.listing.text &&
    [listing.name, listing.name.replace(/ \(?\d+\)?$/, "")].some((it) => it.toLowerCase() === name);
  return library.own.find(isSame) ?? library.add(program);
}

/** `onOpen` is given the first listing among the files, if there is one. */
export function acceptFiles(library: Library, onOpen: (first: Entry | undefined) => void): void {
  async function open(files: File[]): Promise<void> {
    dismiss();
    const notes: string[] = [];
    let first: Entry | undefined;
    for (const file of files) {
      try {
        const entry = await read(file, library, notes);
        first ??= entry;
      } catch (error) {
        notes.push(`${file.name} was not opened: ${messageOf(error)}.`);
      }
    }
    if (notes.length > 0) notify(notes.join(" "));
    onOpen(first);
  }

  const chooser = byId("chooser", HTMLInputElement);
  chooser.onchange = (): void => {
    void open([...(chooser.files ?? [])]);
    chooser.value = "";
  };
  onClick("open", () => chooser.click());
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void open([...event.dataTransfer.files]);
  });
}
