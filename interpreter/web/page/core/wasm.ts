// Calls one of the two WebAssembly modules.

import type { Requests } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  serve(): number;
  length(): number;
}

export type Call = <Name extends keyof Requests>(
  name: Name,
  request: Requests[Name][0],
) => Requests[Name][1];

/** Half of a surrogate pair cannot be put in a Rust string. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}

export async function instantiate(module: WebAssembly.Module): Promise<Call> {
  const instance = await WebAssembly.instantiate(module);
  const wasm = instance.exports as unknown as Exports;
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

  return <Name extends keyof Requests>(name: Name, request: object): Requests[Name][1] => {
    const json = encoder.encode(JSON.stringify({ ...request, request: name }, wellFormed));
    // Any call may grow the memory, which replaces its buffer.
    const room = wasm.reserve(json.length);
    new Uint8Array(wasm.memory.buffer, room).set(json);
    const [start, length] = [wasm.serve(), wasm.length()];
    const text = decoder.decode(new Uint8Array(wasm.memory.buffer, start, length));
    const reply = JSON.parse(text) as { value: Requests[Name][1] } | { error: string };
    if ("error" in reply) throw new Error(reply.error);
    return reply.value;
  };
}
