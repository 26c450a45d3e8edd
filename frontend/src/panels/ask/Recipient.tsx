import { Send, TextQuote, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useStatus } from "../../api/status";
import type { AskStatus } from "../../api/types";
import { count } from "../../components/count";

/** Says who will receive the notes, or why nobody can. */
export function Recipient({ status, error }: { status: AskStatus | undefined; error: Error | null }) {
  const unembedded = useStatus().data?.index.pendingEmbeddings ?? 0;
  if (!status) {
    if (error) return <Problem>Could not tell who would receive your notes. {error.message}</Problem>;
    return <p>Checking who would receive your notes…</p>;
  }
  const { recipient, waiting } = status;
  if (!recipient) {
    return (
      <Problem>
        No ask worker is running, so nothing can be asked. Restart <code>armillary up</code>, or the{" "}
        <code>ask</code> container.
      </Problem>
    );
  }
  if (recipient.problem !== null) return <Problem>{recipient.problem}</Problem>;
  const delays = (
    <>
      {waiting > 0 && ` ${count(waiting, "question")} waiting.`}
      {unembedded > 0 && <span aria-live="off"> {count(unembedded, "passage")} still to embed.</span>}
    </>
  );
  if (recipient.provider === "none") {
    return (
      <>
        <TextQuote />
        <p>
          <b>No model is set</b>, so you get the best passages and nothing is sent anywhere. For written
          answers, restart with a key such as <code>ANTHROPIC_API_KEY</code>, or set{" "}
          <code>ARMILLARY_AI_PROVIDER</code>.{delays}
        </p>
      </>
    );
  }
  return (
    <>
      <Send />
      <p>
        Your question and notes go to <b>{recipient.label}</b>
        {recipient.model && ` (${recipient.model})`}
        {recipient.host && recipient.host !== recipient.label && ` at ${recipient.host}`}. Private notes never
        do.{delays}
      </p>
    </>
  );
}

function Problem({ children }: { children: ReactNode }) {
  return (
    <>
      <TriangleAlert className="field-error" />
      <p className="field-error">{children}</p>
    </>
  );
}
