// The row of programs: the games, and then the user's own. Below it, a warning of any unsaved.

import type { Catalogue } from "../core/protocol";
import { button, byId, make } from "../dom";
import { STORAGE_FULL } from "../play/files";
import { downloadBackup } from "./backup";
import type { Entry, Library } from "./library";

const ORIGINS = { example: "An example", link: "From a link", own: "Kept in this browser" };

export class ProgramList {
  private readonly element = byId("programs", HTMLElement);

  constructor(
    private readonly library: Library,
    private readonly catalogue: Catalogue,
    private readonly open: (entry: Entry) => void,
  ) {
    library.onSave = (): void => this.warnOfUnsaved();
    addEventListener("beforeunload", (event) => {
      if (library.unsaved.some((entry) => entry.origin === "own")) event.preventDefault();
    });
  }

  show(current: Entry): void {
    const hadFocus = this.element.contains(document.activeElement);
    const entries = new Set([...this.library.games, ...this.library.stored, current]);
    const labels = [...entries].map((entry, at) => {
      const label = button(`label ${entry.origin}`, entry.listing.name, () => this.open(entry));
      label.title =
        entry.origin === "game" ? (this.catalogue.games[at]?.about ?? "") : ORIGINS[entry.origin];
      label.ariaCurrent = String(entry === current);
      return label;
    });
    this.element.replaceChildren(...labels);
    const label = labels.find((label) => label.ariaCurrent === "true");
    if (!label) return;
    this.element.scrollLeft = label.offsetLeft + label.offsetWidth - this.element.clientWidth + 40;
    if (hadFocus) label.focus();
  }

  /** It shows for just as long as it is true. */
  private warnOfUnsaved(): void {
    const warning = byId("unsaved", HTMLElement);
    const names = this.library.unsaved.map((entry) => entry.listing.name);
    const subject = `${names.join(", ")} ${names.length === 1 ? "is" : "are"}`;
    const message = `${subject} not saved, because ${STORAGE_FULL}. Closing this tab will lose the changes.`;
    if (names.length === 0) {
      warning.replaceChildren();
    } else if (warning.firstChild?.textContent !== message) {
      const rescue = button("", "Download all", () => downloadBackup(this.library));
      warning.replaceChildren(make("span", "grow", message), rescue);
    }
  }
}
