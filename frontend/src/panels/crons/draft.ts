import type { Job, JobInput, Runner } from "../../api/crons";

export type Draft = JobInput & Required<Pick<JobInput, "kind" | "agent" | "timeoutMs" | "expect">>;

export const BLANK: Draft = {
  name: "",
  schedule: "daily@07:30",
  prompt: "",
  kind: "agent",
  agent: "claude-code",
  enabled: true,
  catchUp: false,
  timeoutMs: 600_000,
  expect: {},
};

export function draftOf(job: Job): Draft {
  const { running, nextRun, lastRun, currentRun, recent, description, warning, ...saved } = job;
  return saved;
}

/** For a new job: one that can run it, if any can. Null is the server, whose runner is listed first. */
export function likelyHost(runners: readonly Pick<Runner, "host" | "isServers" | "online">[]): string | null {
  const runner = runners.find((each) => each.online) ?? runners[0];
  return runner && !runner.isServers ? runner.host : null;
}

/** Saving replaces the job of that id, so a new one must have an id that none has. */
export function freeId(name: string, taken: readonly string[]): string {
  const plain = name.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  const slug = (plain.match(/[a-z0-9]+/g) ?? ["job"]).join("-").slice(0, 80);
  let id = slug;
  for (let number = 2; taken.includes(id); number++) id = `${slug}-${number}`;
  return id;
}

const MAX_REQUEST_BYTES = 240_000;

/** An export, or Orrerium's bare list, as requests that are small enough. The server checks each job. */
export function requestsFor(bytes: Uint8Array): { version: 1; jobs: JobInput[] }[] {
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  let parsed: { version?: 1; jobs?: unknown } | null;
  try {
    parsed = JSON.parse(new TextDecoder(encoding).decode(bytes));
  } catch {
    throw new Error("That file is not JSON. Choose one that Export made.");
  }
  const jobs = Array.isArray(parsed) ? parsed : parsed?.jobs;
  if (!Array.isArray(jobs) || jobs.length === 0) throw new Error("That file holds no jobs.");
  const requests: { version: 1; jobs: JobInput[] }[] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const job of jobs) {
    const its = new TextEncoder().encode(JSON.stringify(job)).length + 1;
    if (size + its > MAX_REQUEST_BYTES) {
      requests.push({ version: parsed?.version ?? 1, jobs: [] });
      size = 0;
    }
    requests.at(-1)?.jobs.push(job);
    size += its;
  }
  return requests;
}
