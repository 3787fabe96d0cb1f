// The worker that colours, checks and ports.

import { carriedModule } from "../carried";
import { Core } from "../core/core";
import type { Requests } from "../core/protocol";
import { messageOf } from "../dom";
import { TOOL_SECONDS } from "../limits";
import { notify } from "../notice";

let core: Promise<Core> | undefined;

export async function useTool<Name extends keyof Requests>(
  name: Name,
  request: Requests[Name][0],
): Promise<Requests[Name][1]> {
  core ??= carriedModule("tools").then((module) => new Core(module));
  const tools = await core;
  const watchdog = setTimeout(() => {
    tools.close(`it took more than ${TOOL_SECONDS} seconds`);
  }, TOOL_SECONDS * 1000);
  try {
    return await tools.call(name, request);
  } finally {
    clearTimeout(watchdog);
  }
}

/**
 * Gives a function that starts `job`. Calls that come while it is at work lead to one more start,
 * so that typing cannot pile up work. `what` names the job if it fails.
 */
export function latest(what: string, job: () => Promise<void>): () => void {
  let calls = 0;
  async function work(): Promise<void> {
    for (let served = 0; served < calls;) {
      served = calls;
      await job().catch((error: unknown) => {
        notify(`The listing could not be ${what}: ${messageOf(error)}.`);
      });
    }
    calls = 0;
  }
  return () => {
    if (++calls === 1) void work();
  };
}
