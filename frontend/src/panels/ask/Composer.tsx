import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, type RefObject, useEffect, useId, useLayoutEffect } from "react";
import { useAskStatus } from "../../api/ask";
import { Button } from "../../components/Button";
import { isComposing } from "../../components/composing";
import { formatNumber } from "../../components/count";
import { setDraft, useDraft } from "./drafts";
import { Recipient } from "./Recipient";

const MAX_CHARACTERS = 4000;
const touch = matchMedia("(pointer: coarse)");

interface ComposerProps {
  ref: RefObject<HTMLTextAreaElement | null>;
  draftKey: string;
  following: boolean;
  answering: boolean;
  onSend(): void;
  onStop(): void;
}

export function Composer({ ref, draftKey, following, answering, onSend, onStop }: ComposerProps) {
  const draft = useDraft(draftKey);
  const status = useAskStatus();
  const recipientId = useId();
  const excess = [...draft.trim()].length - MAX_CHARACTERS;
  // Nothing goes until the person can see who receives it.
  const ready = status.data?.recipient?.problem === null && draft.trim() !== "" && excess <= 0 && !answering;

  // On a touch screen the keyboard would rise over what the person came to read.
  useEffect(() => {
    const box = ref.current;
    if (touch.matches || !box) return;
    box.focus();
    box.setSelectionRange(box.value.length, box.value.length);
  }, [ref]);

  useLayoutEffect(() => {
    const box = ref.current;
    if (!box) return;
    box.style.height = "auto";
    if (draft) box.style.height = `${box.scrollHeight}px`;
  }, [ref, draft]);

  function submit(): void {
    if (!ready) return;
    onSend();
    if (touch.matches) ref.current?.blur();
    else ref.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    submit();
  }

  return (
    <div className="composer">
      <div className="composer-box">
        <textarea
          ref={ref}
          rows={1}
          dir="auto"
          aria-label="Question"
          aria-describedby={recipientId}
          aria-invalid={excess > 0}
          placeholder={following ? "Ask a follow-up" : "Ask your notes"}
          enterKeyHint="send"
          value={draft}
          onChange={(event) => setDraft(draftKey, event.target.value)}
          onKeyDown={onKeyDown}
        />
        {answering ? (
          // The second click of a double click on Ask lands here.
          <Button icon={Square} onClick={(event) => event.detail < 2 && onStop()}>
            Stop
          </Button>
        ) : (
          <Button
            variant="primary"
            icon={ArrowUp}
            disabled={!ready}
            onClick={(event) => event.detail < 2 && submit()}
          >
            Ask
          </Button>
        )}
      </div>
      {excess > 0 && (
        <p className="field-error" role="alert">
          A question can have {formatNumber(MAX_CHARACTERS)} characters. Take out {formatNumber(excess)}.
        </p>
      )}
      <div id={recipientId} className="recipient" role="status">
        <Recipient status={status.data} error={status.error} />
      </div>
    </div>
  );
}
