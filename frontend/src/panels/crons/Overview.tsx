import { Download, Plus, Upload } from "lucide-react";
import { useRef } from "react";
import { type Job, useImportJobs } from "../../api/crons";
import { Button } from "../../components/Button";
import { count } from "../../components/count";
import { PageHeader } from "../../components/Page";
import { Empty } from "../../components/States";
import { href } from "../../routing";
import { requestsFor } from "./draft";
import { JobRows } from "./JobRows";
import { Fault } from "./Marks";
import { Week } from "./Week";

function summaryOf(jobs: Job[]): string {
  const running = jobs.filter((job) => job.running).length;
  const off = jobs.filter((job) => !job.enabled).length;
  const parts = [count(jobs.length, "job"), running && `${running} under way`, off && `${off} switched off`];
  return parts.filter(Boolean).join(", ");
}

export function Overview({ jobs }: { jobs: Job[] }) {
  const importing = useImportJobs();
  const chooser = useRef<HTMLInputElement>(null);

  function choose(input: HTMLInputElement) {
    const file = input.files?.[0];
    if (file) importing.mutate(async () => requestsFor(new Uint8Array(await file.arrayBuffer())));
    // So that the same file can be chosen again, once it is mended.
    input.value = "";
  }

  return (
    <>
      <PageHeader title="Crons" summary={jobs.length > 0 ? summaryOf(jobs) : "Work that runs on a schedule"}>
        <input ref={chooser} type="file" accept=".json" hidden onChange={(event) => choose(event.target)} />
        <Button variant="quiet" icon={Upload} onClick={() => chooser.current?.click()}>
          Import
        </Button>
        {jobs.length > 0 && (
          <a className="button button-quiet" href="/api/crons/export" download="crons.json">
            <Download />
            Export
          </a>
        )}
        <a className="button button-primary" href={href("crons", null, { view: "new" })}>
          <Plus />
          New job
        </a>
      </PageHeader>
      <Fault error={importing.error} />
      {importing.data && (
        <p role="status">
          Added {count(importing.data.added, "job")} and replaced {importing.data.replaced}.
        </p>
      )}
      {jobs.length === 0 ? (
        <Empty title="Nothing is scheduled">
          <p>
            A job runs an agent on the machine that has the repo, or puts a question to your notes, and keeps
            a record of every slot. Make one with New job.
          </p>
        </Empty>
      ) : (
        <>
          <JobRows jobs={jobs} />
          <Week />
        </>
      )}
    </>
  );
}
