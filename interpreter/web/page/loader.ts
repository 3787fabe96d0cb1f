// The playground's first script. Its main one is carried compressed, at less than half the size.

import { carriedModule, carriedText } from "./carried";
import { make } from "./dom";

declare global {
  /** It is compiled while the main script starts. */
  var playerModule: Promise<WebAssembly.Module>;
}

if (document.body.className !== "unsupported") {
  void carriedText("main").then((text) => document.body.append(make("script", "", text)));
  globalThis.playerModule = carriedModule("player");
}
