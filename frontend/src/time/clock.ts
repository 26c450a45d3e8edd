let skew = 0;
const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

/** Ages are counted on the server's clock, since this device's may be minutes off. */
export function setServerTime(serverMs: number): void {
  if (Number.isFinite(serverMs)) skew = serverMs - Date.now();
}

export function serverNow(): number {
  return Date.now() + skew;
}

/** Calls `listener` every second. All listeners share one timer. */
export function onTick(listener: () => void): () => void {
  listeners.add(listener);
  timer ??= setInterval(() => {
    for (const each of listeners) each();
  }, 1000);
  return () => {
    listeners.delete(listener);
    if (listeners.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  };
}
