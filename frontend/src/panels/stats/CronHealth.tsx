import "./cronHealth.css";
import type { Stats } from "../../api/types";
import { Age } from "../../components/Age";
import { Meter } from "../../components/Meter";
import { href } from "../../routing";
import { formatDuration } from "../../time/duration";
import { Block } from "./Block";

export function CronHealth({ crons }: Pick<Stats, "crons">) {
  return (
    <Block title="Cron health, over each job's last 50 runs" span={6}>
      <ul className="cron-health">
        {crons.map((job) => (
          <li key={job.id}>
            <a className="truncate" href={href("crons", job.id)}>
              {job.name}
            </a>
            {job.runs > 0 && (
              <b>
                {job.ok} of {job.runs} OK
              </b>
            )}
            <Meter label={job.name} tone="accent" value={job.ok} max={job.runs || 1} />
            <small data-last={job.lastStatus}>
              {job.lastAt === null ? (
                "Has not run"
              ) : (
                <>
                  {job.lastStatus === "ok" ? "Ran" : "Failed"} <Age since={job.lastAt} /> ago
                </>
              )}
              {job.avgMs >= 1000 && `, about ${formatDuration(job.avgMs)} a run`}
              {!job.enabled && ", switched off"}
            </small>
          </li>
        ))}
      </ul>
    </Block>
  );
}
