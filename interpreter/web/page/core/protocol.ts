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

/** A number of COLOR, a CSS colour, or null for the terminal's own. */
export type Colour = number | string | null;

export interface Pen {
  text: Colour;
  background: Colour;
  reverse: boolean;
}

/** Each character of a run fills one cell. NUL is the right half of a wide character. */
export interface Frame {
  columns: number;
  rows: { text: string; pen: Pen }[][];
  cursor: { row: number; column: number } | null;
  showsCursor: boolean;
}

export type Printed =
  | { kind: "text"; text: string }
  | { kind: "pen"; pen: Pen }
  | { kind: "clear" }
  | { kind: "bell" }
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
  | { kind: "sleep"; seconds: number }
  | { kind: "discard-keys" }
  | { kind: "chain"; name: string }
  | { kind: "paused"; finding: Finding | null }
  | FileRequest
  | Ending;

/** Whether the program could go on at once, with nothing from the page. */
export function isBusy(state: State): boolean {
  return state.kind === "busy" || state.kind === "clock" || state.kind === "date";
}

export type Answer =
  | { kind: "line" | "key" | "failed"; text: string }
  | { kind: "clock" | "date"; seconds: number }
  | { kind: "nothing" | "done" }
  | { kind: "listing"; name: string; text: string | null }
  | { kind: "files"; files: StoredFile[] };

export type Resume = "continue" | "over" | "into" | "out" | "end";

export interface Place extends Span {
  line: number;
}

export interface Inspection {
  place: Place | null;
  variables: { name: string; value: string }[];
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
    Listing & { freshSeed: number; canPause: boolean },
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
  inspect: [object, Inspection];

  // The tools
  catalogue: [object, Catalogue];
  decode: [{ bytes: number[] }, { text: string; dialect: string; warnings: string[] }];
  colour: [Listing, Colouring];
  check: [Listing, Finding[]];
  help: [{ word: string }, { form: string; meaning: string }[]];
  port: [Listing & { language: Language }, Port];
}

/** The worker adds one request of its own, which is many of `advance` and then a `frame`. */
export interface WorkerRequests extends Requests {
  slice: [
    { answer: Answer | null; started: number; hasKeys: boolean },
    { state: State; printed: Printed[]; frame: Frame | null },
  ];
}
