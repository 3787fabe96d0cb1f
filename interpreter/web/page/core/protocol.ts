// The JSON that passes between the page and the Rust in ../../player.rs and ../../tools.rs.

/** Offsets in a listing, in UTF-16 units as in any JavaScript string. */
export interface Span {
  from: number;
  to: number;
}

export interface Finding extends Span {
  severity: "error" | "warning" | "note";
  /** The BASIC line, or null outside any line. */
  line: number | null;
  message: string;
  notes: string[];
  help: string | null;
  fix: (Span & { text: string }) | null;
}

/** A program, and the options for running it. An empty dialect or seed leaves the choice open. */
export interface Listing {
  name: string;
  text: string;
  dialect: string;
  arguments: string;
  seed: string;
}

/** With the listings that it may include, by their names in lower case and without `.bas`. */
export interface Project extends Listing {
  programs: [name: string, text: string][];
}

/** COLOR's 0 to 15; 16 and 17 for the terminal's own text and background; or 0x1RRGGBB. */
export type Colour = number;

/** In reverse video, the two colours have been exchanged. */
export interface Pen {
  text: Colour;
  background: Colour;
  blinks: boolean;
}

export interface FrameRow {
  /** Each character fills one cell. NUL is the right half of a wide character. */
  text: string;
  /** For each cell, the colour of its text and then of its background. */
  colours: Colour[];
  /** The columns whose text blinks. */
  blinking: number[];
}

export interface Frame {
  columns: number;
  rows: FrameRow[];
  cursor: { row: number; column: number } | null;
  showsCursor: boolean;
}

/** 0 hertz is a rest. */
export type Note = [hertz: number, seconds: number];

export type Printed =
  | { kind: "text"; text: string }
  | { kind: "pen"; pen: Pen }
  | { kind: "clear" }
  | { kind: "bell" }
  /** A queued sound follows those before it, or with no notes stops them. */
  | { kind: "sound"; notes: Note[]; isQueued: boolean }
  | { kind: "warning"; finding: Finding };

/** A name, and the content with one character for each byte. */
export type StoredFile = [name: string, data: string];

/** The core asks for all the program's files, and then has its changes stored. Null deletes. */
export type FileRequest =
  | { kind: "files" }
  | { kind: "store"; changes: [name: string, data: string | null][]; notes: string[] };

export interface Ending {
  kind: "ended";
  status: number;
  finding: Finding | null;
}

/** Why the program has handed back control. A wait of null seconds has no limit. */
export type State =
  | { kind: "busy" }
  | { kind: "clock" }
  | { kind: "date"; isLocal: boolean }
  | { kind: "line"; seconds: number | null; end: string }
  | { kind: "key"; seconds: number | null }
  /** An empty key asks for the latest of those that are held. */
  | { kind: "keydown"; key: string }
  | { kind: "sleep"; seconds: number | null; wakesOnKey?: boolean }
  | { kind: "discard-keys" }
  | { kind: "chain"; name: string }
  | { kind: "paused"; finding: Finding | null }
  | FileRequest
  | Ending;

/** Whether the program could go on at once, with nothing from the page. */
export function isBusy(state: State): boolean {
  return ["busy", "clock", "date", "keydown"].includes(state.kind);
}

export type Answer =
  | { kind: "line" | "key" | "failed"; text: string }
  | { kind: "clock" | "date"; seconds: number }
  | { kind: "nothing" | "done" }
  | { kind: "listing"; name: string; text: string | null; programs: Project["programs"] }
  | { kind: "files"; files: StoredFile[] };

export type Resume = "continue" | "over" | "into" | "out" | "end";

export interface Place extends Span {
  line: number;
  /** The included file that the line is in. The span is then that of the INCLUDE. */
  file: string | null;
}

/** A row of a tree: a variable, a part of an array or a field of a record. */
export interface VariableRow {
  /** It is the same from one pause to the next. */
  key: string;
  depth: number;
  name: string;
  value: string;
  /** Null if it has no parts. */
  isOpen: boolean | null;
}

export interface Inspection {
  place: Place | null;
  scopes: { name: string; rows: VariableRow[] }[];
  /** The innermost call comes first. */
  frames: { name: string; place: Place | null }[];
  moreFrames: number;
}

export interface Catalogue {
  games: { name: string; about: string; text: string }[];
  dialects: string[];
}

export type TokenKind = "number" | "string" | "keyword" | "builtin" | "comment" | "label";

export interface Colouring {
  dialect: string;
  isNumbered: boolean;
  tokens: [from: number, to: number, kind: TokenKind][];
}

/** Both fields mark code with backquotes. */
export interface HelpEntry {
  form: string;
  meaning: string;
}

export interface Topic {
  title: string;
  example: string | null;
  entries: HelpEntry[];
}

export interface Completions {
  from: number;
  options: { label: string; kind: string; help: HelpEntry[] }[];
}

export type Language = "python" | "idiomatic" | "rust";

export interface Port {
  /** Each line, with the row of the listing that it came from, counted from 1. */
  lines: [text: string, row: number | null][];
  refusals: Finding[];
}

/** Each request by name: what it takes, and what it gives. */
export interface Requests {
  // The player
  start: [
    Project & { freshSeed: number; canPause: boolean; givenFiles: number; givenBytes: number },
    { dialect: string; refusals: Finding[]; warnings: Finding[] },
  ];
  advance: [{ answer: Answer | null }, { state: State; printed: Printed[] }];
  /** Null if there is no screen, or it has not changed. */
  frame: [object, Frame | null];
  breakpoints: [{ rows: number[] }, null];
  pause: [object, null];
  resume: [{ how: Resume }, null];
  /** Gives the reason if the command is refused. Otherwise the next steps run it. */
  execute: [{ command: string }, string | null];
  /** `frame` counts calls from the innermost. `open` has the keys of the rows to show parts of. */
  inspect: [{ frame: number; open: string[] }, Inspection];

  // The tools
  catalogue: [object, Catalogue];
  decode: [{ bytes: number[] }, { text: string; dialect: string; warnings: string[] }];
  colour: [Listing, Colouring];
  check: [Project & { isPorting: boolean }, Finding[]];
  help: [Project & { at: number }, HelpEntry[]];
  complete: [Project & { at: number }, Completions | null];
  reference: [{ dialect: string }, Topic[]];
  /** The programs that it chains to or includes. Null is a name that is computed in the run. */
  dependencies: [Project, (string | null)[]];
  /** The text for a file that runs as this listing does. */
  save: [Listing, string];
  port: [Project & { language: Language }, Port];
}

/** The worker adds one request of its own, which is many of `advance` and then a `frame`. */
export interface WorkerRequests extends Requests {
  slice: [
    { answer: Answer | null; started: number; hasKeys: boolean; held: string[] },
    /** `noticed` are the held keys that the program has asked about. */
    { state: State; printed: Printed[]; frame: Frame | null; noticed: string[] },
  ];
}
