import { ChevronRight, Play } from "lucide-react";
import { useState } from "react";
import { type LogFilter, type LoggedWhisper, useWhisperLog } from "../../../api/whisper";
import { Age } from "../../../components/Age";
import { Button } from "../../../components/Button";
import { Chip } from "../../../components/Chip";
import { Command } from "../../../components/Command";
import { formatNumber } from "../../../components/count";
import { Loaded } from "../../../components/Loaded";
import { NextPage } from "../../../components/NextPage";
import { Segmented } from "../../../components/Segmented";
import { Empty } from "../../../components/States";
import { href, setParams, useRoute } from "../../../routing";
import { Candidates } from "./Candidates";
import { describeGiven, projectName, SILENCES } from "./wording";

const FILTERS = [
  { value: "all", label: "All" },
  { value: "spoke", label: "Spoke" },
  { value: "quiet", label: "Kept quiet" },
] as const;

export function Log() {
  const { show } = useRoute().params;
  const filter: LogFilter = show === "spoke" || show === "quiet" ? show : "all";
  const log = useWhisperLog(filter);
  return (
    <section className="whisper-log" aria-labelledby="whisper-log">
      <header>
        <h2 id="whisper-log">Recent prompts</h2>
        <Segmented
          label="Show"
          value={filter}
          options={FILTERS}
          onChange={(value) => setParams({ show: value === "all" ? null : value })}
        />
      </header>
      <Loaded query={log} what="the log">
        {({ pages }) => {
          const whispers = pages.flatMap((page) => page.whispers);
          if (whispers.length === 0) return <NoWhispers filter={filter} />;
          return (
            <div className="card">
              {whispers.map((each) => (
                <Entry key={each.id} whisper={each} />
              ))}
            </div>
          );
        }}
      </Loaded>
      <NextPage query={log} />
    </section>
  );
}

function NoWhispers({ filter }: { filter: LogFilter }) {
  if (filter !== "all")
    return (
      <Empty title={filter === "spoke" ? "It has not spoken yet" : "It has not kept quiet yet"}>
        <p>Choose All to see every prompt.</p>
      </Empty>
    );
  return (
    <Empty title="No agent has asked yet">
      <p>
        Whisper is off until a <a href={href("hosts")}>host</a> switches it on. Run this there:
      </p>
      <Command>python3 ~/.armillary/companion.pyz config --whisper all</Command>
    </Empty>
  );
}

function Entry({ whisper }: { whisper: LoggedWhisper }) {
  const { prompt, outcome, project, sessionId, candidates } = whisper;
  const [open, setOpen] = useState(false);

  function retry() {
    setParams({ prompt, project });
    document.getElementById("whisper-prompt")?.focus();
  }

  return (
    <details className="whisper-entry" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight />
        <span className="whisper-asked" data-absent={!prompt || undefined}>
          {prompt ?? "This host's prompts are not kept"}
          {prompt === "" && "An empty prompt"}
        </span>
        <small className="truncate">
          {[whisper.host, project && projectName(project).split("/").at(-1)].map(
            (part) => part && `${part} · `,
          )}
          <Age since={whisper.at} /> ago
        </small>
        {outcome === "spoke" ? (
          <Chip tone="accent">{describeGiven(candidates)}</Chip>
        ) : (
          <Chip tone={outcome === "late" || outcome === "failed" ? "danger" : "plain"}>
            {SILENCES[outcome].short}
          </Chip>
        )}
      </summary>
      {open && (
        <div className="whisper-result">
          {outcome !== "spoke" && <p className="whisper-remark">{SILENCES[outcome].long}</p>}
          {whisper.lexical && <p className="whisper-remark">{whisper.lexical}</p>}
          <Candidates candidates={candidates} />
          <footer>
            <small>Took {formatNumber(whisper.milliseconds)} ms</small>
            {sessionId && <a href={href("sessions", sessionId)}>Open the session</a>}
            {prompt && (
              <Button variant="quiet" icon={Play} onClick={retry}>
                Try it now
              </Button>
            )}
          </footer>
        </div>
      )}
    </details>
  );
}
