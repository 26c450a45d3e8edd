import { Play, VolumeX } from "lucide-react";
import { type FormEvent, type KeyboardEvent, useState } from "react";
import { useTrial, useWhisperProjects } from "../../../api/whisper";
import { Button } from "../../../components/Button";
import { isComposing } from "../../../components/composing";
import { formatNumber } from "../../../components/count";
import { Select } from "../../../components/Field";
import { Loaded } from "../../../components/Loaded";
import { setParams, useRoute } from "../../../routing";
import { Candidates } from "./Candidates";
import { describeGiven, projectName, SILENCES } from "./wording";

const MAX_BYTES = 2400;

export function Trial() {
  const { prompt = "", project = "" } = useRoute().params;
  const trial = useTrial(prompt, project);
  const [draft, setDraft] = useState({ from: prompt, text: prompt });
  // The address may bring another prompt, as when one from the log is tried.
  if (draft.from !== prompt) setDraft({ from: prompt, text: prompt });

  function submit(event: FormEvent | KeyboardEvent) {
    event.preventDefault();
    if (prompt && draft.text.trim() === prompt) void trial.refetch();
    else setParams({ prompt: draft.text.trim() });
  }

  return (
    <section className="card whisper-trial" aria-labelledby="whisper-trial">
      <header>
        <h2 id="whisper-trial">Try a prompt</h2>
        <p>See exactly what a new session would be told. A trial leaves no trace.</p>
      </header>
      <form onSubmit={submit}>
        <textarea
          id="whisper-prompt"
          aria-label="Prompt"
          rows={2}
          placeholder="Why can't I connect to the staging database?"
          value={draft.text}
          onChange={(event) => setDraft({ from: prompt, text: event.target.value })}
          onKeyDown={(event) => {
            if (event.key === "Enter" && !event.shiftKey && !isComposing(event)) submit(event);
          }}
        />
        <ProjectChoice project={project} />
        <Button type="submit" variant="primary" icon={Play} disabled={draft.text.trim() === ""}>
          Try
        </Button>
      </form>
      {prompt && (
        <Loaded query={trial} what="the whisper">
          {({ context, outcome, lexical, candidates }) => (
            <div className="whisper-result">
              <p role="status" className="whisper-outcome">
                {outcome === "spoke" ? (
                  <>
                    <b>The agent gets {describeGiven(candidates)}.</b>
                    {formatNumber(new TextEncoder().encode(context).length)} of {formatNumber(MAX_BYTES)}{" "}
                    bytes
                  </>
                ) : (
                  <>
                    <b>
                      <VolumeX /> The agent gets nothing.
                    </b>
                    {SILENCES[outcome].long}
                  </>
                )}
              </p>
              {context && <pre className="whisper-context">{context}</pre>}
              {lexical && <p className="whisper-remark">{lexical}</p>}
              <Candidates candidates={candidates} />
            </div>
          )}
        </Loaded>
      )}
    </section>
  );
}

function ProjectChoice({ project }: { project: string }) {
  const { worked = [], withFacts = [] } = useWhisperProjects().data ?? {};
  const names = new Map(worked.map(({ key, name }) => [key, name]));
  for (const key of [...withFacts, project]) if (key && !names.has(key)) names.set(key, projectName(key));
  return (
    <Select label="Project" value={project} onChange={(event) => setParams({ project: event.target.value })}>
      <option value="">In no project</option>
      {[...names].map(([key, name]) => (
        <option key={key} value={key}>
          In {name}
        </option>
      ))}
    </Select>
  );
}
