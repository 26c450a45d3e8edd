import { ChevronRight, Pin } from "lucide-react";
import type { Fact } from "../../../api/memory";
import { Chip } from "../../../components/Chip";
import { serverNow } from "../../../time/clock";
import { formatDay } from "../../../time/moment";
import { FactActions } from "./FactActions";
import { FactText } from "./FactText";
import { Provenance } from "./Provenance";
import { factHref, factsHref, hasExpired, projectName, reach, STATES, topicHref } from "./wording";

export function FactRow({ fact }: { fact: Fact }) {
  return (
    <li className="memo">
      <p className="memo-text" dir="auto">
        <FactText text={fact.text} />
      </p>
      <div className="memo-about">
        <Provenance fact={fact} />
        <a className="chip" href={topicHref(fact)} title="Open the topic's note">
          {fact.topic}
        </a>
        <Standing fact={fact} />
      </div>
      <div className="memo-actions">
        <FactActions fact={fact} />
        <a className="button button-quiet button-icon" href={factHref(fact.id)} title="Details and history">
          <ChevronRight />
          <span className="visually-hidden">Details and history</span>
        </a>
      </div>
    </li>
  );
}

/** Whatever sets a fact apart from one that is current and holds everywhere. */
export function Standing({ fact }: { fact: Fact }) {
  if (fact.state !== "current")
    return <Chip tone={fact.state === "quarantined" ? "danger" : "plain"}>{STATES[fact.state]}</Chip>;
  const told = reach(fact);
  const expired = hasExpired(fact, serverNow());
  return (
    <>
      {fact.pinned && (
        <Chip tone="accent">
          <Pin />
          Pinned
        </Chip>
      )}
      {told === "project" && fact.project && (
        <Chip href={factsHref({ project: fact.project })}>Only in {projectName(fact.project)}</Chip>
      )}
      {told === "everywhere" && fact.promoted && <Chip>Promoted</Chip>}
      {told === "nowhere" && <Chip>Only when asked</Chip>}
      {fact.expiresAt !== null && (
        <Chip tone={expired ? "danger" : "plain"}>
          {expired ? "Expired" : "Until"} {formatDay(fact.expiresAt)}
        </Chip>
      )}
    </>
  );
}
