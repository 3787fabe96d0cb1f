// What the page carries in its data blocks. All but an export's listing is compressed.

import { fromBase85 } from "./core/base85";
import { inflate } from "./core/bytes";
import { byId } from "./dom";

export function carried(id: string): unknown {
  return JSON.parse(byId(id, HTMLScriptElement).text);
}

function unpack(id: string): Promise<ArrayBuffer> {
  return inflate(fromBase85(carried(id) as string), Infinity);
}

export async function carriedText(id: string): Promise<string> {
  return new TextDecoder().decode(await unpack(id));
}

/** Compiled once, for every worker that will run it. */
export async function carriedModule(id: string): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await unpack(id));
}
