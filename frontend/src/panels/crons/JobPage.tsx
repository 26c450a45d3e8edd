import { type Job, type Run, useRuns } from "../../api/crons";
import { count } from "../../components/count";
import { Loaded } from "../../components/Loaded";
import { NextPage } from "../../components/NextPage";
import { PageHeader } from "../../components/Page";
import { Empty } from "../../components/States";
import { href, setParams, useRoute } from "../../routing";
import { JobActions } from "./JobActions";
import { Timing } from "./JobRows";
import { Countdown, SlotMark, Warning } from "./Marks";
import { RunView } from "./RunView";
import { lengthOf, momentOf } from "./wording";

/** A deleted job has no `job`, and still has its runs. */
export function JobPage({ id, job }: { id: string; job: Job | undefined }) {
  const asked = Number(useRoute().params.run);
  const query = useRuns(id);
  const summary = job && (
    <>
      <Timing job={job} /> ·{" "}
      {job.nextRun === null ? (
        "switched off"
      ) : (
        <>
          next <Countdown to={job.nextRun} />
        </>
      )}
    </>
  );
  return (
    <>
      <PageHeader title={job?.name ?? id} summary={summary ?? "There is no such job now."}>
        {job && <JobActions job={job} onStarted={(run) => setParams({ run: String(run) })} />}
      </PageHeader>
      {job?.warning && <Warning text={job.warning} />}
      <Loaded query={query} what="the runs">
        {({ pages }) => {
          const past = pages.flatMap((page) => page.runs);
          const current = job?.currentRun;
          const runs = current && !past.some((run) => run.id === current.id) ? [current, ...past] : past;
          const shown = asked || (current ?? job?.lastRun ?? runs[0])?.id;
          if (!shown) {
            return (
              <Empty title="No runs yet">
                <p>{job ? "Wait for its first slot, or try it with Run now." : "Go back to all jobs."}</p>
              </Empty>
            );
          }
          return (
            <div className="job-page">
              <RunView key={shown} jobId={id} runId={shown} chosen={shown === asked} />
              <nav className="card runs" aria-label="Runs">
                {runs.map((run) => (
                  <RunLink key={run.id} run={run} shown={run.id === shown} />
                ))}
                <NextPage query={query} />
              </nav>
            </div>
          );
        }}
      </Loaded>
    </>
  );
}

function RunLink({ run, shown }: { run: Run; shown: boolean }) {
  return (
    <a href={href("crons", run.jobId, { run: String(run.id) })} aria-current={shown || undefined}>
      <SlotMark state={run.state} />
      <span>{momentOf(run.dueAt)}</span>
      <small>{run.slots > 1 ? count(run.slots, "slot") : lengthOf(run)}</small>
    </a>
  );
}
