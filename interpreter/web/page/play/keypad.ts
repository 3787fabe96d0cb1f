// Keys to tap. A game may want any key, and a phone's own keyboard has no arrows or Escape.

import { make } from "../dom";

/** The rows of a typewriter as they are, and with Shift: between them, all of ASCII. */
const ROWS: [string, string][] = [
  ["1234567890-=", "!@#$%^&*()_+"],
  ["qwertyuiop[]", "QWERTYUIOP{}"],
  ["asdfghjkl;'\\", 'ASDFGHJKL:"|'],
  ["zxcvbnm,./`", "ZXCVBNM<>?~"],
];
const [REPEAT_AFTER_MS, REPEAT_EVERY_MS] = [300, 70];

export interface KeyListener {
  /** Comes again while a key that repeats is held. */
  press(key: string): void;
  release(key: string): void;
}

/** Each key follows its own finger, so that several can be held. */
function keyButton(label: string, key: string, listener: KeyListener): HTMLButtonElement {
  const repeats = key === "\b" || key.length > 1;
  const element = make("button", "key", label);
  let timer = 0;
  element.type = "button";
  // Whoever can press Tab has real keys.
  element.tabIndex = -1;
  element.onpointerdown = (event): void => {
    // The focus stays with the game.
    event.preventDefault();
    clearTimeout(timer);
    const again = (delay: number): void => {
      listener.press(key);
      if (repeats) timer = window.setTimeout(again, delay, REPEAT_EVERY_MS);
    };
    again(REPEAT_AFTER_MS);
  };
  const release = (): void => {
    clearTimeout(timer);
    listener.release(key);
  };
  element.onpointerup = element.onpointerleave = element.onpointercancel = release;
  element.oncontextmenu = (event): void => event.preventDefault();
  // A screen reader clicks with no pointer.
  element.onclick = (event): void => {
    if (event.detail !== 0) return;
    listener.press(key);
    release();
  };
  return element;
}

export function keypad(listener: KeyListener): HTMLElement {
  function named(label: string, name: string, key: string): HTMLButtonElement {
    const element = keyButton(label, key, listener);
    element.classList.add(name.toLowerCase());
    element.ariaLabel = name;
    return element;
  }

  const layers = [0, 1].map((layer) =>
    Array.from(ROWS.map((row) => row[layer]).join(""), (key) => keyButton(key, key, listener)),
  );
  const shift = keyButton("shift", "", {
    press: () => setShift(shift.ariaPressed !== "true"),
    release: () => undefined,
  });
  shift.classList.add("shift");
  function setShift(isShifted: boolean): void {
    shift.ariaPressed = String(isShifted);
    for (const [layer, keys] of layers.entries()) {
      for (const key of keys) key.hidden = layer !== Number(isShifted);
    }
  }
  setShift(false);

  const element = make(
    "div",
    "keypad",
    ...layers.flat(),
    named("esc", "Escape", "\x1b"),
    shift,
    named("del", "Backspace", "\b"),
    named("space", "Space", " "),
    named("enter", "Enter", "\r"),
    named("", "Up", "UP"),
    named("", "Left", "LEFT"),
    named("", "Down", "DOWN"),
    named("", "Right", "RIGHT"),
  );
  element.role = "group";
  element.ariaLabel = "Keys";
  return element;
}
