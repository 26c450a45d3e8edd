import { type Job, useJobs } from "../../api/crons";
import { Age } from "../../components/Age";
import { href, navigate } from "../../routing";
import { JobActions } from "./JobActions";
import { Countdown, SlotMark, Ticks, Warning } from "./Marks";
import { countStates, tally, whoRuns } from "./wording";

const HERE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

export function JobRows({ jobs }: { jobs: Job[] }) {
  return (
    <ul className="card jobs" aria-label="Jobs">
      {jobs.map((job) => (
        <JobRow key={job.id} job={job} />
      ))}
    </ul>
  );
}

export function Timing({ job }: { job: Job }) {
  const serverZone = useJobs().data?.timezone;
  const zone = job.timezone ?? serverZone;
  const foreign = zone !== HERE && !/^every/i.test(job.schedule);
  return (
    <>
      <span title={job.schedule}>{job.description}</span>
      {foreign && ` (${zone})`} · {whoRuns(job)}
    </>
  );
}

function JobRow({ job }: { job: Job }) {
  const latest = job.currentRun ?? job.lastRun;
  const runHref = (run: number) => href("crons", job.id, { run: String(run) });
  return (
    <li className="job" data-job={job.id} data-off={!job.enabled || undefined}>
      <div className="job-name">
        <h2>
          <a href={href("crons", job.id)}>{job.name}</a>
        </h2>
        <p>
          <Timing job={job} />
        </p>
      </div>
      <div className="job-past">
        {latest ? (
          <a href={runHref(latest.id)}>
            <SlotMark state={latest.state} />
            <span>
              <Age since={Math.max(latest.lastDueAt, latest.endedAt ?? latest.startedAt)} />
              {!job.running && " ago"}
            </span>
          </a>
        ) : (
          <span>Has not run</span>
        )}
        {job.recent.length > 0 && (
          <Ticks states={job.recent} label={`Last runs: ${tally(countStates(job.recent))}`} />
        )}
      </div>
      <p className="job-next">
        {job.nextRun === null ? (
          "Switched off"
        ) : (
          <>
            Next <Countdown to={job.nextRun} />
          </>
        )}
      </p>
      <JobActions job={job} onStarted={(run) => navigate(runHref(run))} />
      {job.warning && job.enabled && <Warning text={job.warning} />}
    </li>
  );
}
