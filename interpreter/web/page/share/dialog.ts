// The Share dialog: a link, an exported game, or the listing itself.

import { carried, carriedText } from "../carried";
import type { Listing } from "../core/protocol";
import { byId, download, make, messageOf, onClick } from "../dom";
import type { Files } from "../play/files";
import type { Programs } from "../play/programs";
import type { Entry } from "../storage/library";
import type { Program } from "../storage/listing";
import { fill, scriptJson } from "../template";
import { useTool } from "../write/tools";
import { attachments } from "./attachments";
import { pack } from "./link";

/** A name that any system takes for a plain file. */
export function fileStem(listing: Listing): string {
  const stem = listing.name.replace(/[^\p{L}\p{N}_-]+/gu, "-").replace(/^-+|-+$/g, "");
  return stem.slice(0, 60) || "untitled";
}

async function downloadListing(listing: Listing): Promise<void> {
  const text = await useTool("save", listing);
  download(`${fileStem(listing)}.bas`, text.replace(/[^\n]$/, "$&\n"));
}

/** Every export of a program has its `id`, and so finds the scores that an earlier one saved. */
async function exportGame(id: string, program: Program): Promise<void> {
  const html = fill(await carriedText("game"), {
    game: scriptJson({ id, ...program }),
    player: scriptJson(carried("player")),
  });
  download(`${fileStem(program.listing)}.html`, html);
}

async function showLink(program: Program): Promise<void> {
  const [link, note] = [byId("link", HTMLInputElement), byId("link-note", HTMLElement)];
  const copy = onClick("copy-link", async () => {
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
      copy.textContent = "Copied";
    } catch {
      note.textContent = "The browser would not copy it. It is selected, for you to copy.";
    }
  });
  copy.textContent = "Copy";
  link.value = "";
  try {
    const address = new URL(location.href);
    address.hash = `listing=${await pack(program)}`;
    link.value = address.href;
    note.textContent =
      location.protocol === "file:"
        ? "This page is a file on your computer, so the link works only here. To send the game, export it."
        : "The program is in the link itself. Nothing is uploaded.";
  } catch (error) {
    note.textContent = messageOf(error);
  }
  copy.disabled = link.value === "";
}

export async function share(entry: Entry, files: Files, programs: Programs): Promise<void> {
  const { listing } = entry;
  const { found, missing } = await attachments(listing, files, programs);
  const chosen = (): Program => ({
    listing,
    files: found.filter((file) => file.isNeeded).map(({ name, data }) => [name, data]),
  });
  let linked = showLink(chosen());

  const boxes = found.map((file) => {
    const box = make("input", "");
    box.type = "checkbox";
    box.checked = file.isNeeded;
    box.onchange = (): void => {
      file.isNeeded = box.checked;
      linked = linked.then(() => showLink(chosen()));
    };
    return make("li", "", make("label", "", box, ` ${file.name}`));
  });
  const absent = missing.map((name) =>
    make("li", "quiet", `It needs a program called ${name}, which is not in this browser.`),
  );
  byId("attachment-list", HTMLElement).replaceChildren(...boxes, ...absent);
  byId("attachments", HTMLElement).hidden = boxes.length + absent.length === 0;

  onClick("export-game", () => exportGame(entry.id, chosen()));
  onClick("download-listing", () => downloadListing(listing));
  await linked;
  byId("share-dialog", HTMLDialogElement).showModal();
}
