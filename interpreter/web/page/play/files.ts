// The bytes of a program's files. They share one entry of the browser's storage, which no name can
// lead out of. The rules for files are the core's.

import type { Answer, FileRequest } from "../core/protocol";
import { FILES, FILES_BYTES } from "../limits";

export const STORAGE_FULL = "the browser's storage is full, or is turned off";

export class Files {
  private readonly key: string;
  private notes: string[] = [];

  /** `onWrite` is told of each write: with null, or with the reason why it failed. */
  constructor(
    owner: string,
    private readonly onWrite: (failure: string | null) => void,
  ) {
    this.key = `retrobasic/files/${owner}`;
  }

  /** Each character of a file is one byte. It is read anew, since another tab may have written. */
  all(): Map<string, string> {
    try {
      return new Map(JSON.parse(localStorage.getItem(this.key) ?? "[]") as [string, string][]);
    } catch {
      return new Map();
    }
  }

  serve(request: FileRequest): Answer {
    const files = this.all();
    if (request.kind === "files") return { kind: "files", files: [...files] };
    for (const [name, data] of request.changes) {
      if (data === null) files.delete(name);
      else files.set(name, data);
    }
    const failure = this.store(files);
    this.onWrite(failure);
    if (failure !== null) return { kind: "failed", text: failure };
    this.notes = request.notes;
    return { kind: "done" };
  }

  /** What to say of the files that a run has left unfinished, however it ended. */
  takeNotes(): string[] {
    return this.notes.splice(0);
  }

  /** Gives the reason if it fails, and then leaves the old file whole. */
  write(name: string, data: string): string | null {
    const failure = this.store(this.all().set(name, data));
    this.onWrite(failure);
    return failure;
  }

  remove(name: string): void {
    const files = this.all();
    files.delete(name);
    this.store(files);
  }

  private store(files: Map<string, string>): string | null {
    let bytes = 0;
    for (const [name, data] of files) bytes += name.length + data.length;
    if (bytes > FILES_BYTES || files.size > FILES) {
      return `a program may keep ${FILES} files, and ${FILES_BYTES >> 10} KB in all`;
    }
    try {
      if (files.size === 0) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, JSON.stringify([...files]));
      return null;
    } catch {
      return STORAGE_FULL;
    }
  }
}
