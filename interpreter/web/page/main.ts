// The playground: which program is open, and which view of it shows.

import type { Catalogue, Listing, Project } from "./core/protocol";
import { button, byId, messageOf, onClick } from "./dom";
import { Manual } from "./learn/manual";
import { dismiss, notify } from "./notice";
import { Files } from "./play/files";
import { type Programs, programKey, programsIn } from "./play/programs";
import { share } from "./share/dialog";
import { addressField, unpackLink } from "./share/link";
import STARTER from "./starter.bas";
import { downloadBackup } from "./storage/backup";
import { showFiles } from "./storage/file-dialog";
import { type Entry, Library } from "./storage/library";
import { plainProgram } from "./storage/listing";
import { acceptFiles } from "./storage/open";
import { ProgramList } from "./storage/program-list";
import { Controls } from "./write/controls";
import { Editor } from "./write/editor";
import { PortPane } from "./write/port";

const VIEWS = ["play", "write", "learn", "port"] as const;
type View = (typeof VIEWS)[number];

/** bundle.ts supplies it. */
declare const CATALOGUE: Catalogue;

const catalogue = CATALOGUE;
const library = new Library(catalogue.games);
const home = library.games[0] as Entry;
const fields = {
  name: byId("name", HTMLInputElement),
  arguments: byId("arguments", HTMLInputElement),
  seed: byId("seed", HTMLInputElement),
  dialect: byId("dialect", HTMLSelectElement),
};
const automatic = new Option("automatic", "");

let current = home;
let view: View = "play";
/** The program of the link in the address, if there is one. */
let received: Entry | null = null;

const listing = (): Listing => current.listing;
const programList = new ProgramList(library, catalogue, (entry) => {
  dismiss();
  open(entry);
});
const editor = new Editor({
  project,
  isPorting: () => view === "port",
  onEdit(text) {
    if (text !== listing().text) change({ text });
    controls.edited();
    if (view === "port") port.translate();
  },
  onBreakpoints: (rows) => controls.setBreakpoints(rows),
  onCursor(row) {
    if (view === "port") port.link(row, "basic");
  },
  onDialect,
  isShown: () => view !== "play",
});
const port = new PortPane(editor, project);
const controls = new Controls(editor, {
  listing,
  files,
  programs,
  onDialect,
  isEditorShown: () => view === "write" || view === "learn",
  showEditor: () => show(view === "learn" ? view : "write"),
});
const manual = new Manual(catalogue.dialects, (text, dialect) => {
  open({ id: "example", origin: "example", ...plainProgram("example", text, dialect) });
  void controls.start();
});

function onDialect(dialect: string): void {
  automatic.text = listing().dialect === "" ? `automatic: ${dialect}` : "automatic";
  // Someone who has only played is a beginner, for whom the dialect is `extended`.
  if (current.origin === "own" || current.origin === "link") manual.follow(dialect);
}

function files(): Files {
  return new Files(current.id, current.files, (failure) => {
    if (failure !== null) notify(`A file could not be saved: ${failure}.`);
  });
}

/** A listing from a link may not run, and so show or use, any of the user's. */
function programs(): Programs {
  const own = current.origin === "own" ? library.own : [];
  const named = own.map(({ listing }) => [programKey(listing.name), listing.text] as const);
  return new Map([...named, ...programsIn(files())]);
}

/** The tools are asked at every key, so they are sent other listings only if they may need them. */
function project(): Project {
  return { ...listing(), programs: /include/i.test(listing().text) ? [...programs()] : [] };
}

/** Applies an edit or a change of options, to a copy if the program is not the user's to change. */
function change(changes: Partial<Listing>): void {
  const changed = { ...listing(), ...changes };
  const isEdit = "text" in changes || "name" in changes;
  const isOvertaken = current.origin === "own" && library.isChangedElsewhere(current.id);
  if (isOvertaken || (isEdit && current.origin !== "own")) {
    library.refresh();
    current = library.add({ listing: changed, files: [...files().all()] });
    editor.key = current.id;
    if (isOvertaken)
      notify(`Another tab has changed ${changed.name}, so this is now ${listing().name}.`);
    showCurrent();
  } else {
    current.listing = changed;
    if (current.origin === "own" || current.origin === "link") library.save(current);
  }
}

/** Catches up with what other tabs have done. */
function synchronise(): void {
  library.refresh();
  const [old, fresh] = [current, current.origin === "example" ? current : library.find(current.id)];
  if (fresh) {
    current = fresh;
    if (fresh !== old) editor.replace(listing().text);
    showCurrent();
    return;
  }
  open(home);
  const undo = button("", "Bring it back", () => {
    dismiss();
    open(library.add(old, old.origin === "link" ? "link" : "own"));
  });
  notify(`Another tab has deleted ${old.listing.name}.`, undo);
}

function showCurrent(): void {
  for (const name of ["name", "arguments", "seed", "dialect"] as const) {
    if (fields[name].value !== listing()[name]) fields[name].value = listing()[name];
  }
  byId("delete", HTMLButtonElement).hidden = !library.stored.includes(current);
  document.title = `${listing().name} · retrobasic`;
  programList.show(current);
  remember();
}

/** Keeps the address such that a reload comes back here. */
function remember(): void {
  const fragment = new URLSearchParams();
  const packed = current.id === received?.id ? addressField("listing") : undefined;
  if (packed) fragment.set("listing", packed);
  else if (current !== home && current.origin !== "example") fragment.set("open", current.id);
  if (view !== "play") fragment.set("view", view);
  history.replaceState(null, "", `#${fragment.toString()}`);
}

function show(next: View): void {
  if (view === next && document.body.dataset.view === next) return;
  view = document.body.dataset.view = next;
  for (const name of VIEWS)
    byId(`show-${name}`, HTMLButtonElement).ariaPressed = String(name === view);
  if (view === "port") port.translate();
  else port.link(null, "basic");
  if (view === "learn") manual.show();
  editor.study();
  remember();
}

/** Only Play runs a program unasked. */
function open(entry: Entry): void {
  controls.abandon();
  current = entry;
  editor.open(entry.id, listing().text);
  showCurrent();
  if (view === "port") port.translate();
  if (view === "play") void controls.start();
}

function create(): void {
  if (view !== "learn") show("write");
  open(library.add(plainProgram("untitled", STARTER)));
  editor.select({ from: STARTER.length, to: STARTER.length });
}

function rename(): void {
  const wanted = fields.name.value.trim() || listing().name;
  const name = library.freeName(wanted, current.origin === "own" ? current : undefined);
  if (wanted !== listing().name) change({ name });
  if (wanted !== listing().name) notify(`The name ${wanted} is taken, so this is ${name}.`);
  showCurrent();
}

function remove(): void {
  const entry = current;
  const { name } = entry.listing;
  if (!confirm(`Delete ${name} and its files from this browser? This cannot be undone.`)) return;
  if (library.isChangedElsewhere(entry.id)) {
    synchronise();
    notify(`Another tab has just changed ${name}, so it was not deleted.`);
    return;
  }
  open(home);
  dismiss();
  library.remove(entry);
  programList.show(current);
}

async function followAddress(): Promise<void> {
  const [packed, id] = [addressField("listing"), addressField("open")];
  dismiss();
  library.refresh();
  let entry = id === undefined ? home : library.find(id);
  if (!entry)
    notify("That address names a program that is not in this browser. To send one, use Share.");
  try {
    if (packed !== undefined) entry = received = library.receive(await unpackLink(packed));
  } catch (error) {
    notify(messageOf(error));
  }
  const wanted = VIEWS.find((name) => name === addressField("view")) ?? "play";
  view = wanted;
  open(entry ?? home);
  show(wanted);
  // At the start the list was hidden until now, and so could not scroll.
  programList.show(current);
}

fields.dialect.append(automatic, ...catalogue.dialects.map((name) => new Option(name)));
fields.dialect.onchange = (): void => {
  change({ dialect: fields.dialect.value });
  editor.study();
  if (view === "play") void controls.start({ takesFocus: false });
};
for (const name of ["arguments", "seed"] as const) {
  fields[name].oninput = (): void => change({ [name]: fields[name].value });
  fields[name].onkeydown = (event): void => {
    if (event.key !== "Enter") return;
    // The new run would take this Enter for its first reply.
    event.stopPropagation();
    void controls.start();
  };
}
fields.name.onchange = rename;

for (const name of VIEWS) {
  onClick(`show-${name}`, () => {
    show(name);
    if (name === "play") controls.play();
  });
}
acceptFiles(library, (first) => (first ? open(first) : showCurrent()));
onClick("new", create);
onClick("delete", remove);
onClick("share", () => share(current, files(), programs()));
onClick("download-all", () => downloadBackup(library));
onClick("files", () => showFiles(files()));
onClick("about", () => byId("about-dialog", HTMLDialogElement).showModal());
const optionsButton = onClick("show-options", () => {
  optionsButton.ariaExpanded = String(optionsButton.ariaExpanded !== "true");
  byId("options", HTMLElement).scrollIntoView({ block: "nearest" });
});

addEventListener("storage", ({ key }) => {
  // A game in another tab may write its files many times a second.
  if (!key?.startsWith("retrobasic/files/")) synchronise();
});
// A page that the browser has frozen hears of no change.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) synchronise();
});
document.addEventListener("resume", synchronise);
addEventListener("hashchange", () => void followAddress());
void followAddress();
