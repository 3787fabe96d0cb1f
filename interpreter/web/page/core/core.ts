// The page's end of a worker.

import type { WorkerRequests } from "./protocol";

/** The text of worker.ts, which bundle.ts supplies. */
declare const WORKER_SCRIPT: string;

const script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

type Reply = { value: unknown } | { error: string; isFatal: boolean };

/** Starts its worker when it is first called, and again after a close or a trap. */
export class Core {
  private worker: Worker | null = null;
  private waiting: ((reply: Reply) => void)[] = [];

  constructor(private readonly module: WebAssembly.Module) {}

  call<Name extends keyof WorkerRequests>(
    name: Name,
    request: WorkerRequests[Name][0],
  ): Promise<WorkerRequests[Name][1]> {
    this.worker ??= this.start();
    this.worker.postMessage({ name, request });
    return new Promise((resolve, reject) => {
      this.waiting.push((reply) => {
        if ("error" in reply) reject(new Error(reply.error));
        else resolve(reply.value as WorkerRequests[Name][1]);
      });
    });
  }

  /** Ends the worker whatever it is doing, and frees its memory. Waiting calls fail. */
  close(reason: string): void {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.worker = null;
    for (const settle of this.waiting.splice(0)) settle({ error: reason, isFatal: true });
  }

  private start(): Worker {
    const worker = new Worker(script);
    worker.postMessage(this.module);
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if ("error" in data && data.isFatal) {
        this.close(`the interpreter ran out of memory, or failed (${data.error})`);
      } else {
        this.waiting.shift()?.(data);
      }
    };
    worker.onerror = (): void => {
      this.close("this browser would not start the interpreter");
    };
    return worker;
  }
}
