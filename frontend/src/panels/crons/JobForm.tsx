import "./form.css";
import { Bot, MessageCircleQuestionMark } from "lucide-react";
import { type FormEvent, useId, useState } from "react";
import { type Job, type JobList, useSaveJob } from "../../api/crons";
import { Button } from "../../components/Button";
import { Field } from "../../components/Field";
import { PageHeader } from "../../components/Page";
import { Segmented } from "../../components/Segmented";
import { href, navigate } from "../../routing";
import { AgentFields } from "./AgentFields";
import { BLANK, type Draft, draftOf, freeId } from "./draft";
import { Fault } from "./Marks";
import { ScheduleFields, VERBATIM } from "./ScheduleFields";

const MINUTE = 60_000;
const KINDS = [
  { value: "agent", label: "Run an agent", icon: Bot },
  { value: "ask", label: "Ask the vault", icon: MessageCircleQuestionMark },
] as const;

export function JobForm({ job, list }: { job?: Job; list: JobList }) {
  const [draft, setDraft] = useState(job ? draftOf(job) : BLANK);
  const [minutes, setMinutes] = useState(String(draft.timeoutMs / MINUTE));
  const save = useSaveJob();
  const promptId = useId();
  const change = (part: Partial<Draft>) => setDraft((before) => ({ ...before, ...part }));

  function submit(event: FormEvent) {
    event.preventDefault();
    if (save.isPending) return;
    const taken = list.jobs.map((each) => each.id);
    const rest = {
      id: job?.id ?? freeId(draft.name, taken),
      enabled: job?.enabled ?? true,
      timeoutMs: Math.round(Number(minutes) * MINUTE),
    };
    save.mutate(
      { ...draft, ...rest },
      { onSuccess: () => navigate(href("crons", rest.id), { replace: true }) },
    );
  }

  return (
    <>
      <PageHeader title={job ? `Edit ${job.name}` : "New job"} />
      <form className="job-form" onSubmit={submit}>
        <fieldset className="card">
          <legend>What</legend>
          <Field
            label="Name"
            value={draft.name}
            onChange={(event) => change({ name: event.target.value })}
            required
            maxLength={200}
            autoComplete="off"
          />
          <Segmented label="Kind" value={draft.kind} options={KINDS} onChange={(kind) => change({ kind })} />
          <div className="field">
            <label className="eyebrow" htmlFor={promptId}>
              {draft.kind === "ask" ? "Question" : "Prompt"}
            </label>
            <textarea
              id={promptId}
              rows={5}
              value={draft.prompt}
              onChange={(event) => change({ prompt: event.target.value })}
              required
            />
          </div>
          {draft.kind === "agent" && <AgentFields draft={draft} change={change} />}
        </fieldset>
        <ScheduleFields draft={draft} change={change} serverZone={list.timezone} />
        <fieldset className="card job-proof">
          <legend>It counts as OK only if</legend>
          <Field
            label="It ends within, in minutes"
            type="number"
            min={0}
            max={10_080}
            step="any"
            value={minutes}
            onChange={(event) => setMinutes(event.target.value)}
            required
          />
          <Field
            label="This note has changed"
            placeholder="Optional: log.md, or journal/"
            value={draft.expect.noteChanged ?? ""}
            onChange={(event) => change({ expect: { ...draft.expect, noteChanged: event.target.value } })}
            {...VERBATIM}
          />
          <Field
            label="The output matches"
            className="field-code"
            placeholder="Optional: a regular expression"
            value={draft.expect.outputMatches ?? ""}
            onChange={(event) => change({ expect: { ...draft.expect, outputMatches: event.target.value } })}
            {...VERBATIM}
          />
        </fieldset>
        <footer className="job-footer">
          <Fault error={save.error} />
          <a className="button button-outline" href={href("crons", job?.id)}>
            Cancel
          </a>
          <Button type="submit" variant="primary">
            Save
          </Button>
        </footer>
      </form>
    </>
  );
}
