import { type Fact, type FactHistory, useHistory } from "../../../api/memory";
import { Age } from "../../../components/Age";
import { BackLink } from "../../../components/BackLink";
import { Chip } from "../../../components/Chip";
import { Loaded } from "../../../components/Loaded";
import { ChallengeCard } from "../challenges/ChallengeCard";
import { FactActions } from "./FactActions";
import { Origin, Reach } from "./FactDetails";
import { Standing } from "./FactRow";
import { Compared, FactText } from "./FactText";
import { Provenance } from "./Provenance";
import { factHref, factsHref, STATES, standing } from "./wording";

export function FactPage({ id }: { id: string }) {
  const query = useHistory(id);
  return (
    <article className="memo-page" tabIndex={-1}>
      <BackLink href={factsHref({})}>All facts</BackLink>
      <Loaded query={query} what="this fact">
        {(history) => <Details history={history} />}
      </Loaded>
    </article>
  );
}

function Details({ history }: { history: FactHistory }) {
  const { fact, versions, challenges } = history;
  const successor = fact.state === "current" ? undefined : standing(fact.id, versions);
  const open = challenges.filter((each) => each.state === "challenge");
  return (
    <>
      <header>
        <h2 className="memo-text" dir="auto">
          <FactText text={fact.text} />
        </h2>
        <div className="memo-about">
          <Provenance fact={fact} />
          <Standing fact={fact} />
          {successor && <a href={factHref(successor.id)}>See what stands now</a>}
          {fact.state === "challenge" && fact.targetId && <a href={factHref(fact.targetId)}>Settle it</a>}
        </div>
        <div className="page-actions">
          <FactActions fact={fact} labelled />
        </div>
      </header>
      {fact.state === "current" && open.length > 0 && (
        <ol className="challenges" aria-label="Challenges">
          {open.map((challenge) => (
            <ChallengeCard key={challenge.id} challenge={challenge} target={fact} />
          ))}
        </ol>
      )}
      <div className="memo-cards">
        <Origin fact={fact} />
        {fact.state === "current" && <Reach fact={fact} />}
      </div>
      <Timeline history={history} />
    </>
  );
}

function Timeline({ history: { fact, versions, challenges, wordings } }: { history: FactHistory }) {
  const dismissed = challenges.filter((each) => each.state === "dismissed" && each.id !== fact.id);
  if (versions.length + dismissed.length + wordings.length < 2) return null;
  const steps = versions.map((version, at) => ({ version, before: versions[at - 1] })).reverse();
  return (
    <section>
      <h3 className="eyebrow">History</h3>
      <ol className="memo-history" aria-label="History">
        {steps.flatMap(({ version, before }) => [
          <Version key={version.id} fact={version} other={before} shown={version.id === fact.id} />,
          ...dismissed
            .filter((each) => each.targetId === version.id)
            .map((each) => <Version key={each.id} fact={each} other={version} shown={false} />),
          ...wordings
            .filter((each) => each.factId === version.id)
            .sort((a, b) => b.until - a.until)
            .map((each) => (
              <li key={`${each.factId} ${each.until} ${each.text}`}>
                <p className="memo-text" dir="auto">
                  <Compared text={each.text} other={version.text} />
                </p>
                <div className="memo-about">
                  <span>
                    Edited in its file <Age since={each.until} /> ago
                  </span>
                </div>
              </li>
            )),
        ])}
      </ol>
    </section>
  );
}

function Version({ fact, other, shown }: { fact: Fact; other: Fact | undefined; shown: boolean }) {
  return (
    <li data-standing={fact.state === "current" || undefined}>
      <p className="memo-text" dir="auto">
        <Compared text={fact.text} other={other?.text ?? fact.text} />
      </p>
      <div className="memo-about">
        <Provenance fact={fact} />
        <Chip tone={shown ? "accent" : "plain"} href={shown ? undefined : factHref(fact.id)}>
          {fact.state === "dismissed" ? "Challenge, dismissed" : STATES[fact.state]}
        </Chip>
      </div>
    </li>
  );
}
