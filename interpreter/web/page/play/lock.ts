// Lets one tab at a time use a program's files.
//
// A write to the storage can reach another tab later than the lock does. So a tab that unlocks
// leaves a receipt: a second lock, whose name has a hash of what it left. The next tab waits
// until its own view of the storage has that hash.

const [LOCK_MS, CATCH_UP_MS, POLL_MS] = [10_000, 2000, 4];

function receiptFor(key: string): string {
  let hash = 0;
  for (const character of localStorage.getItem(key) ?? "") {
    hash = (Math.imul(hash, 31) + character.charCodeAt(0)) | 0;
  }
  return `${key} ${hash}`;
}

async function catchUp(key: string): Promise<void> {
  const { held = [] } = await navigator.locks.query();
  const receipt = held.find(({ name }) => name?.startsWith(`${key} `))?.name;
  if (receipt === undefined) return;
  // The Files dialog leaves no receipt, so the hash may never come.
  const deadline = performance.now() + CATCH_UP_MS;
  while (receiptFor(key) !== receipt && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  await navigator.locks.request(receipt, { steal: true }, () => undefined);
}

/** It is held until the next holder of the files takes it away. */
function leaveReceipt(key: string): Promise<unknown> {
  const receipt = receiptFor(key);
  return new Promise((left) => {
    navigator.locks.request(receipt, { steal: true }, () => new Promise(left)).catch(left);
  });
}

/** Gives the function that unlocks. If there are no locks, or the wait is long, it goes without. */
export function lockAcrossTabs(key: string): Promise<() => void> {
  return new Promise((locked) => {
    const goWithout = (): void => locked(() => undefined);
    const hold = async (): Promise<void> => {
      await catchUp(key);
      await new Promise<void>((unlock) => locked(unlock));
      await leaveReceipt(key);
    };
    const signal = AbortSignal.timeout(LOCK_MS);
    if (isSecureContext) navigator.locks.request(key, { signal }, hold).catch(goWithout);
    else goWithout();
  });
}
