// The bytes of a program's files. They share one entry of the browser's storage, which no name can
// lead out of. The rules for files are the core's.

import type { Answer, FileRequest, StoredFile } from "../core/protocol";
import { FILES, FILES_BYTES } from "../limits";

export const STORAGE_FULL = "the browser's storage is full, or is turned off";

/** Null for a file that has been deleted. */
type Change = [name: string, data: string | null];

export class Files {
  readonly key: string;
  private notes: string[] = [];

  /**
   * `given` are the files that came with the program. Only what differs from them is stored, so a
   * newer export can bring new ones. `onWrite` is told of each write: null, or why it failed.
   */
  constructor(
    owner: string,
    readonly given: StoredFile[],
    private readonly onWrite: (failure: string | null) => void,
  ) {
    this.key = `retrobasic/files/${owner}`;
  }

  /** It is read anew, since another tab may have written. */
  all(): Map<string, string> {
    const files = new Map(this.given);
    for (const [name, data] of this.changes()) {
      if (data === null) files.delete(name);
      else files.set(name, data);
    }
    return files;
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

  clear(): void {
    this.store(new Map(this.given));
  }

  private changes(): Change[] {
    try {
      return JSON.parse(localStorage.getItem(this.key) ?? "[]") as Change[];
    } catch {
      return [];
    }
  }

  private store(files: Map<string, string>): string | null {
    const given = new Map(this.given);
    const changes: Change[] = [...files].filter(([name, data]) => given.get(name) !== data);
    for (const name of given.keys()) if (!files.has(name)) changes.push([name, null]);
    let bytes = 0;
    for (const [name, data] of changes) bytes += name.length + (data?.length ?? 0);
    if (bytes > FILES_BYTES || changes.length > FILES) {
      return `a program may keep ${FILES} files, and ${FILES_BYTES >> 10} KB in all`;
    }
    try {
      if (changes.length === 0) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, JSON.stringify(changes));
      return null;
    } catch {
      return STORAGE_FULL;
    }
  }
}
