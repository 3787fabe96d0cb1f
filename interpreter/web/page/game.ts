// The script of an exported game.

import { carried, carriedModule } from "./carried";
import type { Listing, StoredFile } from "./core/protocol";
import { byId, onClick } from "./dom";
import { Files } from "./play/files";
import { report } from "./play/outcome";
import { programsIn } from "./play/programs";
import { Run } from "./play/run";
import { Terminal } from "./play/terminal";

const game = carried("game") as { id: string; listing: Listing; files: StoredFile[] };
const module = carriedModule("player");
const terminal = new Terminal(byId("terminal", HTMLElement));
const status = byId("status", HTMLElement);
const notice = byId("notice", HTMLElement);
const files = new Files(`export-${game.id}`, game.files, (failure) => {
  notice.textContent = failure === null ? "" : `The game could not save: ${failure}.`;
});
let current: Run | null = null;

async function play(): Promise<void> {
  const run = new Run(await module, terminal, files, programsIn(files), null);
  current?.stop();
  current = run;
  status.textContent = "";
  stop.disabled = false;
  const ending = run.play(game.listing);
  terminal.focus();
  const outcome = await ending;
  if (current !== run) return;
  status.textContent = report(outcome, terminal);
  stop.disabled = true;
}

document.title = byId("title", HTMLElement).textContent = game.listing.name;
terminal.onInterrupt = (): void => current?.stop();
const stop = onClick("stop", terminal.onInterrupt);
onClick("run", play);
void play();
