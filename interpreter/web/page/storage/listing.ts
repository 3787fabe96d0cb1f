// Listings from JSON that may hold anything: the browser's storage, a link or a backup.

import type { Listing, StoredFile } from "../core/protocol";
import { FIELD_LENGTH, FILES } from "../limits";

export interface Program {
  listing: Listing;
  /** The files that came with it. */
  files: StoredFile[];
}

export function plainProgram(name: string, text: string, dialect = ""): Program {
  return { listing: { name, text, dialect, arguments: "", seed: "" }, files: [] };
}

export function toJson({ listing, files }: Program): object {
  return files.length === 0 ? listing : { ...listing, files };
}

/** Throws if it has no text. */
export function fromJson(value: unknown): Program {
  const fields = value as Record<string, unknown>;
  const short = (field: unknown): string =>
    typeof field === "string" ? field.replace(/\p{Cc}/gu, " ").slice(0, FIELD_LENGTH) : "";
  if (typeof fields.text !== "string") throw new TypeError("no text");
  const listing = {
    name: short(fields.name).trim() || "untitled",
    // The editor has only this kind of line end.
    text: fields.text.replace(/\r\n?/g, "\n"),
    dialect: short(fields.dialect),
    arguments: short(fields.arguments),
    seed: short(fields.seed),
  };
  const files = (fields.files ?? []) as unknown[][];
  if (files.length > 2 * FILES) throw new RangeError("too many files");
  return { listing, files: files.map(([name, data]) => [short(name), String(data)]) };
}
