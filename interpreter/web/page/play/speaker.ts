// The sounds of a program, and the button that mutes them.

import type { Note } from "../core/protocol";
import { onClick } from "../dom";

const MUTED_KEY = "retrobasic/muted";
const [MOST_VOICES, MOST_QUEUED] = [8, 256];
/** All the voices together stay below full scale. */
const VOLUME = 0.06;

export class Speaker {
  private context: AudioContext | undefined;
  /** The oldest comes first. */
  private readonly voices = new Set<OscillatorNode>();
  private queueEnd = 0;
  private readonly mute = onClick("mute", () => {
    this.mute.ariaPressed = String(!this.isMuted);
    this.silence();
    try {
      localStorage.setItem(MUTED_KEY, this.mute.ariaPressed);
    } catch {
      // The choice then lasts as long as the tab.
    }
  });

  constructor() {
    try {
      this.mute.ariaPressed = localStorage.getItem(MUTED_KEY) ?? "false";
    } catch {
      // Storage is turned off.
    }
    // A browser lets a page make sound only from a key or a tap onwards.
    for (const type of ["keydown", "pointerup"]) {
      addEventListener(type, () => void this.context?.resume(), { capture: true });
    }
  }

  private get isMuted(): boolean {
    return this.mute.ariaPressed === "true";
  }

  /** Starts at once over any other sounds, or if it is queued, after them as on a PC. */
  play(notes: Note[], isQueued: boolean): void {
    if (notes.length === 0 && isQueued) this.silence();
    if (notes.length === 0 || this.isMuted || !navigator.userActivation.hasBeenActive) return;
    const context = (this.context ??= new AudioContext());
    const voice = new OscillatorNode(context, { type: "square" });
    const volume = new GainNode(context, { gain: 0 });
    const start = Math.max(context.currentTime, isQueued ? this.queueEnd : 0);
    let time = start;
    for (const [hertz, seconds] of notes) {
      const isHeard = hertz > 0 && hertz < context.sampleRate / 2;
      if (isHeard) voice.frequency.setValueAtTime(hertz, time);
      volume.gain.setValueAtTime(isHeard ? VOLUME : 0, time);
      time += seconds;
    }
    voice.connect(volume).connect(context.destination);
    voice.onended = (): void => void this.voices.delete(voice);
    voice.start(start);
    voice.stop(time);
    this.voices.add(voice);
    if (isQueued) this.queueEnd = time;
    this.silence(isQueued ? MOST_QUEUED : MOST_VOICES);
  }

  /** Stops all but the latest few. */
  silence(spared = 0): void {
    if (spared === 0) this.queueEnd = 0;
    for (const voice of this.voices) {
      if (this.voices.size <= spared) return;
      voice.stop();
      this.voices.delete(voice);
    }
  }
}
