import { Pencil, Play, Square, Trash2 } from "lucide-react";
import { useState } from "react";
import { type Job, useCancelRun, useDeleteJob, useRunNow, useSaveJob } from "../../api/crons";
import { Button, IconButton } from "../../components/Button";
import { Confirm } from "../../components/Confirm";
import { href, navigate } from "../../routing";
import { draftOf } from "./draft";
import { Fault } from "./Marks";

/** `onStarted` gets the id of the run that Run now made. */
export function JobActions({ job, onStarted }: { job: Job; onStarted?: (run: number) => void }) {
  const save = useSaveJob();
  const run = useRunNow(job.id);
  const cancel = useCancelRun(job.id);
  const [deleting, setDeleting] = useState(false);
  const stopping = job.running && job.currentRun?.cancelRequested;

  function act() {
    if (run.isPending || cancel.isPending) return;
    if (job.running) return cancel.mutate();
    run.mutate(undefined, { onSuccess: (reply) => "record" in reply && onStarted?.(reply.record.id) });
  }

  return (
    <div className="job-actions">
      <button
        type="button"
        role="switch"
        className="job-switch"
        aria-checked={save.isPending ? Boolean(save.variables.enabled) : job.enabled}
        aria-label={`Enable ${job.name}`}
        title={job.enabled ? "Switch off" : "Switch on"}
        onClick={() => save.mutate({ ...draftOf(job), enabled: !job.enabled })}
      />
      <Button className="job-run" icon={job.running ? Square : Play} onClick={act}>
        {stopping ? "Stopping" : job.running ? "Cancel" : "Run now"}
      </Button>
      <IconButton
        icon={Pencil}
        label={`Edit ${job.name}`}
        onClick={() => navigate(href("crons", job.id, { view: "edit" }))}
      />
      <IconButton icon={Trash2} label={`Delete ${job.name}`} onClick={() => setDeleting(true)} />
      <Fault error={save.error ?? run.error ?? cancel.error} />
      {deleting && <DeleteDialog job={job} onClose={() => setDeleting(false)} />}
    </div>
  );
}

function DeleteDialog({ job, onClose }: { job: Job; onClose: () => void }) {
  const remove = useDeleteJob(job.id);
  return (
    <Confirm
      title="Delete this job?"
      verb="Delete"
      action={() => remove.mutateAsync()}
      onDone={() => navigate(href("crons"))}
      onClose={onClose}
    >
      <p>
        <b>{job.name}</b> will not run again{job.running && ", and the run under way is cancelled"}. Its past
        runs and their sessions are kept.
      </p>
    </Confirm>
  );
}
