// Keys as INKEY$ names them, and the queue of those that a program has not taken yet.

import { KEYS } from "../limits";

/** How long a tap waits for the program to notice it. */
const TAP_MS = 300;

const NAMES: Record<string, string> = {
  Enter: "\r",
  Escape: "\x1b",
  Backspace: "\b",
  ArrowUp: "UP",
  ArrowDown: "DOWN",
  ArrowLeft: "LEFT",
  ArrowRight: "RIGHT",
  Home: "HOME",
  End: "END",
  PageUp: "PAGEUP",
  PageDown: "PAGEDOWN",
  Insert: "INSERT",
  Delete: "DELETE",
};

/**
 * Tab and the browser's shortcuts, with F5, F11 and F12, are left alone, so that the keyboard is
 * never trapped in a game. So is text that is composed, or comes from a phone's keyboard: it
 * arrives in the input instead.
 */
export function keyOf(event: KeyboardEvent): string | undefined {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return undefined;
  return isText(event.key) || /^F([1-46-9]|10)$/.test(event.key) ? event.key : NAMES[event.key];
}

/** Whether it is a character or an arrow, typed where neither means anything. */
export function isStray(event: KeyboardEvent): boolean {
  const { target, key } = event;
  const isIdle = target === document.body || target instanceof HTMLButtonElement;
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey || key === " ";
  return isIdle && !isShortcut && (isText(key) || key.startsWith("Arrow"));
}

export function isText(key: string): boolean {
  return /^\P{Cc}$/u.test(key);
}

export class KeyQueue {
  private keys: string[] = [];

  get isEmpty(): boolean {
    return this.keys.length === 0;
  }

  add(key: string): void {
    if (this.keys.length < KEYS) this.keys.push(key);
  }

  addText(text: string): void {
    for (const character of text.replace(/\r?\n/g, "\r").slice(0, KEYS)) this.add(character);
  }

  take(): string | undefined {
    return this.keys.shift();
  }

  clear(): void {
    this.keys = [];
  }
}

/** The keys that are down, for KEYDOWN. A letter is in lower case, whatever Shift is doing. */
export class HeldKeys {
  /** By the key on the keyboard, whose character may change while it is down. */
  private readonly down = new Map<string, string>();
  /** When each key was last pressed, until the program has asked about it. */
  private readonly unnoticed = new Map<string, number>();

  /** A tap that began and ended between two of the program's looks is among them. */
  get all(): string[] {
    const recent = [...this.unnoticed].filter(([, time]) => performance.now() - time < TAP_MS);
    return [...this.down.values(), ...recent.map(([key]) => key)];
  }

  press(code: string, key: string): void {
    if (this.down.has(code)) return;
    const name = isText(key) ? key.toLowerCase() : key;
    this.down.set(code, name);
    this.unnoticed.set(name, performance.now());
  }

  release(code: string): void {
    this.down.delete(code);
  }

  notice(keys: string[]): void {
    for (const key of keys) this.unnoticed.delete(key);
  }

  clear(): void {
    this.down.clear();
    this.unnoticed.clear();
  }
}
