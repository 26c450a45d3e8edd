import { type ForceJob, simulate } from "./force";

export interface ForceReport {
  /** x and y of each node of the job, flat. */
  places: Float32Array;
  done: boolean;
}

const FIRST_REPORT_MS = 700;
const REPORT_EVERY_MS = 2500;

self.onmessage = ({ data: job }: MessageEvent<ForceJob>) => {
  const report = (done: boolean) => {
    const places = Float32Array.from(job.nodes.flatMap(({ x, y }) => [x, y]));
    self.postMessage({ places, done } satisfies ForceReport, { transfer: [places.buffer] });
  };
  let due = performance.now() + FIRST_REPORT_MS;
  for (const _ of simulate(job)) {
    if (performance.now() < due) continue;
    report(false);
    due = performance.now() + REPORT_EVERY_MS;
  }
  report(true);
};
