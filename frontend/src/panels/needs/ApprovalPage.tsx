import { ArrowRight, Check, EyeOff, X } from "lucide-react";
import { useState, useSyncExternalStore } from "react";
import { useApproval, useDecide } from "../../api/needs";
import type { Approval, Decision } from "../../api/types";
import { Age } from "../../components/Age";
import { BackLink } from "../../components/BackLink";
import { Button } from "../../components/Button";
import { Field } from "../../components/Field";
import { Loaded } from "../../components/Loaded";
import { Page, PageHeader } from "../../components/Page";
import { Revealed } from "../../needs/Revealed";
import { href } from "../../routing";
import { onTick, serverNow } from "../../time/clock";
import { STATES } from "./states";
import { ToolInput } from "./ToolInput";

const WITHHELD = {
  trimmed: "This input was too long or too odd to show whole",
  masked: "Part of this input looks like a secret and is masked, which could hide what it does",
  private: "This host sends metadata only, and keeps the input to itself",
};

export function ApprovalPage({ id }: { id: number }) {
  return (
    <Page narrow>
      <BackLink href={href("needs")}>Needs me</BackLink>
      <Loaded query={useApproval(id)} what="the request">
        {(approval) => <Request approval={approval} />}
      </Loaded>
    </Page>
  );
}

function Request({ approval }: { approval: Approval }) {
  const { tool, host, source, cwd, withheld, state, sessionId } = approval;
  const decide = useDecide(approval);
  return (
    <>
      <PageHeader
        title="Permission request"
        summary={
          <>
            From {source} on {host}, <Age since={approval.askedAt} /> ago
          </>
        }
      />
      <dl className="approval-facts">
        <dt className="eyebrow">Tool</dt>
        <dd>
          <Revealed>{tool}</Revealed>
        </dd>
        <dt className="eyebrow">Folder</dt>
        <dd>
          <Revealed>{cwd ?? "Not given"}</Revealed>
        </dd>
      </dl>
      <ToolInput input={approval.input} />
      {withheld && (
        <p className="approval-warning">
          <EyeOff />
          {WITHHELD[withheld]}
          {state === "waiting" ? ", so it can be allowed only at the terminal." : "."}
        </p>
      )}
      {decide.error && (
        <p className="field-error" role="alert">
          {decide.error.message}
        </p>
      )}
      {state === "waiting" && <Answer approval={approval} busy={decide.isPending} onDecide={decide.mutate} />}
      <div role="status">{state !== "waiting" && <Outcome approval={approval} />}</div>
      {sessionId && (
        <a className="button button-outline approval-session" href={href("sessions", sessionId)}>
          Open the session <ArrowRight />
        </a>
      )}
    </>
  );
}

interface AnswerProps {
  approval: Approval;
  busy: boolean;
  onDecide(choice: Pick<Decision, "decision" | "reason">): void;
}

/** Not a form: Enter in the reason must decide nothing. */
function Answer({ approval, busy, onDecide }: AnswerProps) {
  const [reason, setReason] = useState("");
  const left = useSyncExternalStore(onTick, () =>
    Math.max(0, Math.round((approval.expiresAt - serverNow()) / 1000)),
  );
  const choice = (decision: Decision["decision"]) => ({
    disabled: busy || (decision === "allow" && approval.withheld !== null),
    onClick: () => onDecide({ decision, reason }),
  });
  return (
    <section className="card approval-answer" aria-label="Your answer">
      <Field
        label="Reason"
        placeholder="Optional. The agent reads it if you deny."
        maxLength={2000}
        value={reason}
        onChange={(event) => setReason(event.target.value)}
      />
      <div className="approval-choices">
        <Button icon={X} {...choice("deny")}>
          Deny
        </Button>
        <Button variant={approval.withheld ? "outline" : "primary"} icon={Check} {...choice("allow")}>
          Allow
        </Button>
      </div>
      <footer>
        <span role="timer">
          {Math.floor(left / 60)}:{String(left % 60).padStart(2, "0")} left
        </span>
        <Button variant="quiet" {...choice("pass")}>
          Leave it to the terminal
        </Button>
      </footer>
    </section>
  );
}

function Outcome({ approval }: { approval: Approval }) {
  const { state, decidedBy, deliveredAt, closedAt, reason, host } = approval;
  const { icon: Icon, label, meaning } = STATES[state];
  return (
    <div className="card need approval-outcome" data-kind={state}>
      <span className="need-glyph">
        <Icon />
      </span>
      <div>
        <h2>{label}</h2>
        {reason && <blockquote>{reason}</blockquote>}
        <p>{meaning ?? (deliveredAt ? `${host} has the answer.` : `${host} has not fetched the answer.`)}</p>
        {decidedBy && closedAt && (
          <p>
            By {decidedBy}, <Age since={closedAt} /> ago.
          </p>
        )}
      </div>
    </div>
  );
}
