import "./challenges.css";
import { type MouseEvent, useState } from "react";
import { type Challenge, restoreFact, settleChallenge } from "../../../api/memory";
import { Button } from "../../../components/Button";
import { Compared } from "../facts/FactText";
import { Provenance } from "../facts/Provenance";
import { factHref, topicHref } from "../facts/wording";
import { keepPlace } from "../keepPlace";
import { report } from "../Receipt";

const SAID = {
  uphold: "Upheld. The challenge is dismissed.",
  concede: "Conceded. The new wording stands, as yours.",
};

export function ChallengeCard({ challenge, target }: Challenge) {
  const [busy, setBusy] = useState(false);
  const stands = target?.state === "current";

  const settle = (verdict: keyof typeof SAID) => async (event: MouseEvent) => {
    keepPlace(event.currentTarget);
    setBusy(true);
    const undo = verdict === "uphold" ? () => restoreFact(challenge.id) : undefined;
    await report(settleChallenge(challenge.id, verdict), () => ({ text: SAID[verdict], undo }));
    setBusy(false);
  };

  return (
    <li className="card challenge">
      <div>
        <p className="eyebrow">{stands ? "What stands" : "What was removed"}</p>
        <p className="memo-text" dir="auto">
          {target ? (
            <Compared text={target.text} other={challenge.text} />
          ) : (
            "The fact is no longer in its file."
          )}
        </p>
        <div className="memo-about">
          {target && <Provenance fact={target} />}
          <a className="chip" href={topicHref(challenge)} title="Open the topic's note">
            {challenge.topic}
          </a>
          {target && <a href={factHref(target.id)}>History</a>}
        </div>
        <Button disabled={busy} onClick={settle("uphold")}>
          {stands ? "Uphold this" : "Uphold the removal"}
        </Button>
      </div>
      <div>
        <p className="eyebrow">The challenge</p>
        <p className="memo-text" dir="auto">
          <Compared text={challenge.text} other={target?.text ?? ""} />
        </p>
        <div className="memo-about">
          <Provenance fact={challenge} />
        </div>
        <Button disabled={busy} onClick={settle("concede")}>
          Concede to this
        </Button>
      </div>
    </li>
  );
}
