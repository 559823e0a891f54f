/** Waits for `work`, but no longer than `milliseconds`, and says whether it is done. The work itself goes on. */
export function waitAtMost(milliseconds: number, work: Promise<unknown>): Promise<boolean> {
  const patience = Promise.withResolvers<boolean>();
  const timer = setTimeout(() => patience.resolve(false), milliseconds);
  return Promise.race([work.then(() => true), patience.promise]).finally(() => clearTimeout(timer));
}

/** Stops waiting for work that cannot itself be aborted, such as a handshake that other calls share. */
export function unlessAborted<Value>(signal: AbortSignal, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
