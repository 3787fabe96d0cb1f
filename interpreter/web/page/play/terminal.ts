// What a running program prints on and is typed at: the transcript or the grid, and the keyboard.

import type { Frame, Note, Printed } from "../core/protocol";
import { make } from "../dom";
import { describe } from "./findings";
import { Grid } from "./grid";
import { keypad } from "./keypad";
import { HeldKeys, KeyQueue, isStray, isText, keyOf } from "./keys";
import { Speaker } from "./speaker";
import { Transcript } from "./transcript";

const [MOST_MESSAGES, MOST_MESSAGE_LENGTH] = [20, 2000];
const BELL: Note = [800, 0.15];

/** Then Ctrl-C means Copy. */
function hasSelection(): boolean {
  const field = document.activeElement;
  if (field instanceof HTMLInputElement) return field.selectionStart !== field.selectionEnd;
  return getSelection()?.isCollapsed === false;
}

export class Terminal {
  private readonly transcript = new Transcript();
  private readonly grid = new Grid();
  /** It has the focus all through a run. Except in a reply, what is typed in it becomes keys. */
  private readonly input = make("input", "reply");
  /** Messages while the grid shows. */
  private readonly messages = make("div", "messages");
  private readonly keys = new KeyQueue();
  readonly held = new HeldKeys();
  readonly speaker = new Speaker();
  /** What the transcript has gained since the last key or reply, and the grid would hide. */
  private unread = "";
  private isReplying = false;
  private isShown = true;
  /** Whether the program has been typed at, or may be, since it was lent the focus. */
  private isInUse = false;

  /** How many times it has been typed at. */
  presses = 0;
  /** Whether to take the focus when the program next wants a key or a reply. */
  wantsFocus = false;
  /** Called when there is a new key or reply to take, or the terminal is uncovered. */
  onInput = (): void => undefined;
  onInterrupt = (): void => undefined;

  constructor(private readonly element: HTMLElement) {
    const press = (key: string, code = key): void => {
      this.keys.add(key);
      this.held.press(code, key);
      this.typed();
    };
    this.messages.role = "log";
    const keys = keypad({ press, release: (key) => this.held.release(key) });
    element.append(this.transcript.element, this.grid.element, this.messages, keys);

    const { input } = this;
    input.autocomplete = input.autocapitalize = "off";
    input.spellcheck = false;
    input.enterKeyHint = "send";
    input.placeholder = " type, then Enter";
    addEventListener("keydown", (event) => {
      if (input.readOnly) return;
      if (isStray(event)) this.focus();
      const key = this.hasFocus ? keyOf(event) : undefined;
      if (event.ctrlKey && event.key === "c" && !hasSelection()) {
        this.onInterrupt();
      } else if (key !== undefined && (key === "\r" || !this.isReplying)) {
        event.preventDefault();
        press(key, event.code);
      }
    });
    addEventListener("keyup", ({ code }) => this.held.release(code));
    // Another window will hear of their release.
    addEventListener("blur", () => this.held.clear());
    input.oninput = (): void => {
      if (!this.isReplying) this.type(input.value, "");
      this.fitInput();
      this.typed();
    };
    // The input would join pasted lines, and each is a reply.
    input.onpaste = (event): void => {
      const text = event.clipboardData?.getData("text") ?? "";
      if (!/[\r\n]/.test(text)) return;
      event.preventDefault();
      this.type(text, input.value);
    };
    element.onclick = (event): void => {
      const isControl = event.target instanceof HTMLButtonElement;
      if (!isControl && getSelection()?.isCollapsed) this.focus();
    };
    new ResizeObserver(() => {
      this.isShown = element.offsetWidth > 0;
      this.onInput();
    }).observe(element);
    document.addEventListener("visibilitychange", () => this.onInput());
    addEventListener("close", () => this.onInput(), { capture: true });
    this.reset();
  }

  get hasKeys(): boolean {
    return !this.keys.isEmpty;
  }

  get hasFocus(): boolean {
    return document.activeElement === this.input;
  }

  /** A game must not go on where its player cannot see it. */
  get isCovered(): boolean {
    const isGame = this.element.dataset.device === "screen";
    const isHidden = document.hidden || !this.isShown;
    return (isGame && isHidden) || document.querySelector("dialog[open]") !== null;
  }

  /**
   * Takes the focus at once, so that no key for the program can reach the listing. Gives a
   * function that says whether it may go back, which it may not while keys could still be coming.
   */
  borrowFocus(): () => boolean {
    this.focus();
    this.isInUse = false;
    return () => this.hasFocus && !this.isInUse;
  }

  scrollIntoView(): void {
    this.element.scrollIntoView({ block: "nearest" });
  }

  focus(): void {
    this.wantsFocus = false;
    this.input.focus({ preventScroll: true });
  }

  reset(): void {
    this.transcript.reset();
    this.messages.replaceChildren();
    this.keys.clear();
    this.speaker.silence();
    this.unread = "";
    this.endReply();
    this.use("transcript");
    this.wantsFocus = false;
  }

  /** An input that is not live ignores typing, but keeps the focus for the next run. */
  setLive(isLive: boolean): void {
    this.input.readOnly = !isLive;
    this.element.classList.toggle("live", isLive);
    if (!isLive) this.endReply();
  }

  print(pieces: Printed[]): void {
    if (pieces.length === 0) return;
    for (const piece of pieces) {
      switch (piece.kind) {
        case "text":
          this.write(piece.text);
          if (piece.text.includes("\x07")) this.ring();
          break;
        case "pen":
          this.transcript.pen = piece.pen;
          break;
        case "clear":
          this.transcript.rule();
          this.unread = "";
          break;
        case "bell":
          this.ring();
          break;
        case "sound":
          this.speaker.play(piece.notes, piece.isQueued);
          break;
        case "warning":
          this.add(describe(piece.finding));
          break;
      }
    }
    this.transcript.flush();
  }

  show(frame: Frame): void {
    this.isInUse = true;
    if (this.element.dataset.device === "transcript" && this.unread.trim() !== "") {
      // It may be all that tells the player what to press.
      if (frame.rows.every(({ text, colours }) => text.trim() === "" && new Set(colours).size <= 2))
        return;
      this.use("screen");
      this.add(make("div", "printed unread", this.unread.trim()));
    }
    this.use("screen");
    this.grid.show(frame);
  }

  /** Shows a message that is not the program's own output. */
  say(message: HTMLElement): void {
    this.add(message);
    this.transcript.flush();
  }

  takeKey(): string | undefined {
    if (this.wantsFocus) this.focus();
    if (this.hasKeys) this.markRead();
    return this.keys.take();
  }

  discardKeys(): void {
    this.keys.clear();
  }

  /** Offers a line for typing, if that has not been done. Gives the reply once it is complete. */
  takeReply(): string | undefined {
    const { input } = this;
    if (this.wantsFocus) this.focus();
    if (!this.isReplying) {
      this.isReplying = true;
      input.classList.add("asking");
      input.ariaLabel = this.transcript.prompt.trim() || "Reply";
    }
    for (let key = this.keys.take(); key !== undefined; key = this.keys.take()) {
      if (key === "\r") return input.value;
      if (key === "\b") input.value = input.value.replace(/.$/u, "");
      else if (isText(key)) input.value += key;
    }
    this.fitInput();
    return undefined;
  }

  /** Takes the line away, and gives what was typed on it. */
  endReply(): string {
    const reply = this.input.value;
    this.isReplying = false;
    this.input.value = "";
    this.input.classList.remove("asking");
    this.input.ariaLabel = "Keys for the program";
    this.fitInput();
    return reply;
  }

  /** On the grid, it is the interpreter that shows a finished reply. */
  echo(text: string): void {
    this.input.removeAttribute("placeholder");
    if (this.element.dataset.device === "transcript") this.print([{ kind: "text", text }]);
    this.markRead();
  }

  private write(text: string): void {
    if (this.element.dataset.device === "transcript") {
      this.transcript.write(text);
      this.unread = (this.unread + text).slice(-MOST_MESSAGE_LENGTH);
    } else {
      // While the grid shows, only a command from the debugger prints lines.
      this.add(make("div", "printed", text.slice(0, MOST_MESSAGE_LENGTH)));
    }
  }

  private markRead(): void {
    this.unread = "";
    this.messages.querySelector(".unread")?.remove();
  }

  private type(keys: string, left: string): void {
    this.input.value = left;
    this.keys.addText(keys);
    this.typed();
  }

  private typed(): void {
    this.presses++;
    this.isInUse = true;
    if (this.isReplying) this.transcript.follow();
    this.onInput();
  }

  private fitInput(): void {
    this.input.style.setProperty("--length", String(this.input.value.length));
  }

  private use(device: "transcript" | "screen"): void {
    if (this.element.dataset.device === device) return;
    const hadFocus = this.hasFocus;
    this.element.dataset.device = device;
    this.input.inputMode = device === "screen" ? "none" : "text";
    (device === "screen" ? this.grid.face : this.transcript.sheet).append(this.input);
    if (hadFocus) this.focus();
    // The grid and its keys may need more room.
    if (hadFocus && device === "screen") this.scrollIntoView();
  }

  private add(message: HTMLElement): void {
    if (this.element.dataset.device === "transcript") {
      this.transcript.insert(message);
      return;
    }
    this.messages.append(message);
    if (this.messages.childElementCount > MOST_MESSAGES) this.messages.firstElementChild?.remove();
    this.messages.scrollTop = this.messages.scrollHeight;
  }

  /** It glows too, for anyone who cannot hear it. */
  private ring(): void {
    if (this.element.getAnimations().length > 0) return;
    this.speaker.play([BELL], false);
    this.element.animate([{ filter: "brightness(1.15)" }, { filter: "none" }], 400);
  }
}
