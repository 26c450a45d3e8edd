import { Pin, Plus } from "lucide-react";
import { type FormEvent, useId, useState } from "react";
import { useMemoryOverview, useRemember } from "../../../api/memory";
import { Button } from "../../../components/Button";
import { ToggleChip } from "../../../components/Chip";
import { Field } from "../../../components/Field";
import { createStore, useStore } from "../../../store";
import { serverNow } from "../../../time/clock";
import { say } from "../Receipt";
import { FactInput } from "./FactInput";
import { ProjectSelect } from "./ProjectSelect";
import { dayOf, endOfDay } from "./wording";

/** Outlives the view, so that looking something up loses no half-written fact. */
const draft = createStore("");

/** `topic` and `project` are those being browsed, which a new fact takes unless told otherwise. */
export function AddFact(browsed: { topic: string; project: string }) {
  const text = useStore(draft);
  const [topic, setTopic] = useState("");
  const [project, setProject] = useState<string | null>(null);
  const [until, setUntil] = useState("");
  const [pinned, setPinned] = useState(false);
  const topics = useMemoryOverview().data?.topics ?? [];
  const remember = useRemember();
  const listId = useId();

  function submit(event: FormEvent) {
    event.preventDefault();
    if (remember.isPending) return;
    const filed = topic.trim() || browsed.topic || "general";
    remember.mutate(
      {
        text,
        topic: filed,
        project: (project ?? browsed.project) || null,
        expiresAt: endOfDay(until),
        pinned,
      },
      {
        onSuccess({ outcome }) {
          if (draft.get() === text) draft.set("");
          setUntil("");
          setPinned(false);
          say({ text: outcome === "duplicate" ? "That is known already." : `Remembered under ${filed}.` });
        },
      },
    );
  }

  return (
    <form className="card memo-add" onSubmit={submit} aria-label="Add a fact">
      <FactInput
        aria-label="A new fact"
        placeholder="Tell every agent something…"
        rows={1}
        value={text}
        onChange={(event) => {
          draft.set(event.target.value);
          if (remember.error) remember.reset();
        }}
      />
      {remember.error && (
        <p className="field-error" role="alert">
          {remember.error.message}
        </p>
      )}
      {text && (
        <div className="memo-options">
          <Field
            label="Topic"
            placeholder={browsed.topic || "general"}
            list={listId}
            value={topic}
            onChange={(event) => setTopic(event.target.value)}
            autoComplete="off"
            autoCapitalize="none"
          />
          <datalist id={listId}>
            {topics.map((each) => (
              <option key={each.topic} value={each.topic} />
            ))}
          </datalist>
          <div className="field">
            <span className="eyebrow">Project</span>
            <ProjectSelect
              label="Project of the fact"
              none="Every project"
              value={project ?? browsed.project}
              onChange={setProject}
            />
          </div>
          <Field
            label="True until"
            type="date"
            min={dayOf(serverNow())}
            max="9998-12-31"
            value={until}
            onChange={(event) => setUntil(event.target.value)}
          />
          <ToggleChip pressed={pinned} onToggle={() => setPinned(!pinned)}>
            <Pin />
            Pin it
          </ToggleChip>
          <Button type="submit" variant="primary" icon={Plus} disabled={remember.isPending}>
            Remember
          </Button>
        </div>
      )}
    </form>
  );
}
