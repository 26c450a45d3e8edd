import { ShieldAlert } from "lucide-react";
import { type FormEvent, useState } from "react";
import { adjustFact, type Fact, type Suspect } from "../../../api/memory";
import { Button, IconButton } from "../../../components/Button";
import { Field } from "../../../components/Field";
import { href } from "../../../routing";
import { serverNow } from "../../../time/clock";
import { formatMoment } from "../../../time/moment";
import { QuarantineDialog } from "../quarantine/QuarantineDialog";
import { report } from "../Receipt";
import { ProjectSelect } from "./ProjectSelect";
import { dayOf, endOfDay, factsHref, projectName, reach, topicHref } from "./wording";

export function Origin({ fact }: { fact: Fact }) {
  const [suspect, setSuspect] = useState<Suspect | null>(null);
  const { host, session } = fact;
  const holdBack = (kind: string, who: Suspect) =>
    fact.state !== "quarantined" && (
      <IconButton icon={ShieldAlert} label={`Quarantine this ${kind}`} onClick={() => setSuspect(who)} />
    );
  return (
    <section className="card">
      <h3 className="eyebrow">Where it came from</h3>
      <dl>
        <dt>Topic</dt>
        <dd>
          <a href={topicHref(fact)}>@memory/{fact.path}</a>
        </dd>
        <dt>Written</dt>
        <dd>{fact.createdAt === null ? "In its file" : formatMoment(fact.createdAt)}</dd>
        {fact.agent && (
          <>
            <dt>Agent</dt>
            <dd>{fact.agent}</dd>
          </>
        )}
        {host && (
          <>
            <dt>Host</dt>
            <dd>
              {host.startsWith("token:") ? <span>{host}</span> : <a href={href("hosts")}>{host}</a>}
              <a className="chip" href={factsHref({ host })} aria-label="Its facts: this host">
                Its facts
              </a>
              {holdBack("host", { host })}
            </dd>
          </>
        )}
        {session && (
          <>
            <dt>Session</dt>
            <dd>
              <a href={href("sessions", session)}>{session}</a>
              <a className="chip" href={factsHref({ host, session })} aria-label="Its facts: this session">
                Its facts
              </a>
              {holdBack("session", { host, session })}
            </dd>
          </>
        )}
      </dl>
      {suspect && <QuarantineDialog suspect={suspect} onClose={() => setSuspect(null)} />}
    </section>
  );
}

function whoIsTold(fact: Fact): string {
  if (fact.authority === "pulled")
    return "Nobody has checked pulled text, so an agent gets it only by asking. Correct it to make it yours.";
  if (reach(fact) === "everywhere") return "Agents in every project may be told it.";
  if (fact.project) return `Only agents in ${projectName(fact.project)} may be told it, on any host.`;
  return "It has no project, so an agent gets it only by asking. Give it one, or promote it.";
}

export function Reach({ fact }: { fact: Fact }) {
  const { id, expiresAt } = fact;
  return (
    <section className="card">
      <h3 className="eyebrow">Who is told</h3>
      <p>{whoIsTold(fact)}</p>
      {fact.promoted ? (
        <Button onClick={() => report(adjustFact(id, { promoted: false }))}>Withdraw the promotion</Button>
      ) : (
        <div className="field">
          <span className="eyebrow">Project</span>
          <ProjectSelect
            label="Project of the fact"
            none={fact.authority === "human" ? "Every project" : "No project"}
            value={fact.project ?? ""}
            onChange={(key) => report(adjustFact(id, { project: key || null }))}
          />
        </div>
      )}
      <Expiry key={expiresAt} id={id} saved={expiresAt === null ? "" : dayOf(expiresAt)} />
    </section>
  );
}

/** Saved by a button, since a date that is half typed is often a valid one in the past. */
function Expiry({ id, saved }: { id: string; saved: string }) {
  const [day, setDay] = useState(saved);
  const save = (to: string) => report(adjustFact(id, { expiresAt: endOfDay(to) }));

  function submit(event: FormEvent) {
    event.preventDefault();
    void save(day);
  }

  return (
    <form className="memo-expiry" onSubmit={submit}>
      <Field
        label="True until"
        type="date"
        min={dayOf(serverNow())}
        max="9998-12-31"
        value={day}
        onChange={(event) => setDay(event.target.value)}
      />
      {day !== saved && (
        <Button type="submit" variant="primary">
          Set
        </Button>
      )}
      {saved && day === saved && <Button onClick={() => save("")}>Keep for good</Button>}
    </form>
  );
}
