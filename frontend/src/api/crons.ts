import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { api, body, queryClient } from "./client";
import { patchedQuery } from "./patched";
import { refresh, refreshAtMost } from "./refresh";
import type { components } from "./schema";

type Schemas = components["schemas"];
export type Job = Schemas["JobView"];
export type JobList = Schemas["JobList"];
export type JobInput = Schemas["Job-Input"];
export type Run = Schemas["Run"];
export type RunDetail = Schemas["RunDetail"];
export type Runner = Schemas["Runner"];
export type CalendarEntry = Schemas["CalendarEntry"];
export type SlotState = CalendarEntry["state"];

const RUNS = "cron-runs";
const REFRESH_MS = 500;
const runKey = (run: number) => [RUNS, "one", String(run)];
const of = (id: string) => ({ path: { id } });

const jobs = patchedQuery<JobList, JobList>(queryClient, {
  key: "crons",
  fetch: (signal) => body(api.GET("/api/crons", { signal })),
  apply: (_data, all) => all,
  reuse: (_cached, fresh) => fresh,
});

function refreshRuns(): void {
  for (const { queryKey } of queryClient.getQueryCache().findAll({ queryKey: [RUNS] })) {
    refreshAtMost(queryKey.map(String), REFRESH_MS);
  }
}

export function patchCrons(list: JobList): void {
  jobs.receive(list);
  refreshRuns();
}

export function refreshOutput({ runs }: { runs: number[] }): void {
  for (const run of runs) refresh(queryClient, { queryKey: runKey(run) });
}

function reload(): Promise<void> {
  refreshRuns();
  return queryClient.invalidateQueries({ queryKey: jobs.options.queryKey });
}

export const useJobs = () => useQuery(jobs.options);

export function useRuns(id: string) {
  return useInfiniteQuery({
    queryKey: [RUNS, "of", id],
    queryFn: ({ pageParam: after, signal }) =>
      body(api.GET("/api/crons/{id}/runs", { params: { ...of(id), query: { limit: 30, after } }, signal })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
  });
}

export function useRun(id: string, runId: number) {
  return useQuery({
    queryKey: runKey(runId),
    queryFn: ({ signal }) =>
      body(api.GET("/api/crons/{id}/runs/{runId}", { params: { path: { id, runId } }, signal })),
  });
}

export function useWeek(start: string) {
  const query = { start, timezone: new Intl.DateTimeFormat().resolvedOptions().timeZone };
  return useQuery({
    queryKey: [RUNS, "week", start],
    queryFn: ({ signal }) => body(api.GET("/api/crons/calendar", { params: { query }, signal })),
    placeholderData: keepPreviousData,
  });
}

export function useRunners() {
  return useQuery({
    queryKey: [RUNS, "runners"],
    queryFn: ({ signal }) => body(api.GET("/api/crons/runners", { signal })),
    // Nothing announces a runner that has gone quiet.
    staleTime: 0,
  });
}

export function usePreview(schedule: string, timezone: string) {
  return useQuery({
    queryKey: ["cron-preview", schedule, timezone],
    queryFn: ({ signal }) =>
      body(api.GET("/api/crons/preview", { params: { query: { schedule, timezone } }, signal })),
    enabled: schedule !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

export function useSaveJob() {
  return useMutation({
    mutationFn: (job: JobInput) => body(api.POST("/api/crons", { body: job })),
    onSuccess: reload,
  });
}

export function useDeleteJob(id: string) {
  return useMutation({
    mutationFn: () => body(api.DELETE("/api/crons/{id}", { params: of(id) })),
    onSuccess: () => void reload(),
  });
}

export function useRunNow(id: string) {
  return useMutation({
    mutationFn: () =>
      body(api.POST("/api/crons/{id}/run", { params: { ...of(id), query: { wait: false } } })),
    onSuccess: reload,
  });
}

export function useCancelRun(id: string) {
  return useMutation({
    mutationFn: () => body(api.POST("/api/crons/{id}/cancel", { params: of(id) })),
    onSuccess: reload,
  });
}

/** Takes a function that reads the file into requests, so that its faults are shown as the server's are. */
export function useImportJobs() {
  return useMutation({
    async mutationFn(read: () => Promise<Schemas["JobFile-Input"][]>) {
      const done = { added: 0, replaced: 0 };
      for (const part of await read()) {
        const { added, replaced } = await body(api.POST("/api/crons/import", { body: part })).catch(
          (error: Error) => {
            const before = done.added + done.replaced;
            throw before
              ? new Error(`The first ${before} were imported. Of the rest: ${error.message}`)
              : error;
          },
        );
        done.added += added.length;
        done.replaced += replaced.length;
      }
      return done;
    },
    onSettled: reload,
  });
}
