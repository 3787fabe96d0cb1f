// The Files dialog: what a program has saved, and a way to give it data.

import { fromLatin1, toLatin1 } from "../core/bytes";
import { button, byId, download, make, onClick } from "../dom";
import { FILES_BYTES } from "../limits";
import type { Files } from "../play/files";

export function showFiles(files: Files): void {
  const note = byId("files-note", HTMLElement);
  const chooser = byId("data-chooser", HTMLInputElement);
  const add = onClick("add-file", () => chooser.click());

  function row(name: string, data: string): HTMLElement {
    const save = button("", "Download", () => download(name, fromLatin1(data)));
    const remove = button("", "Delete", () => {
      if (!confirm(`Delete the file ${name}?`)) return;
      files.remove(name);
      list();
      add.focus();
    });
    const size = make("span", "quiet", `${data.length.toLocaleString("en")} bytes`);
    return make("li", "", make("span", "grow", name), size, save, remove);
  }

  function list(): void {
    const rows = Array.from(files.all(), ([name, data]) => row(name, data));
    byId("file-list", HTMLElement).replaceChildren(...rows);
    note.textContent = rows.length === 0 ? "This program has no files yet." : "";
  }

  chooser.onchange = async (): Promise<void> => {
    const file = chooser.files?.[0];
    chooser.value = "";
    if (!file || (files.all().has(file.name) && !confirm(`Replace the file ${file.name}?`))) return;
    // One byte past the limit is enough to be refused.
    const bytes = new Uint8Array(await file.slice(0, FILES_BYTES + 1).arrayBuffer());
    const failure = files.write(file.name, toLatin1(bytes));
    list();
    if (failure !== null) note.textContent = `${file.name} was not added: ${failure}.`;
  };
  list();
  byId("files-dialog", HTMLDialogElement).showModal();
}
