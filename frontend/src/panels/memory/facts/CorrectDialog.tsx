import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useEffect, useRef, useState } from "react";
import { ApiError } from "../../../api/client";
import { type Fact, fetchHistory, remember } from "../../../api/memory";
import { Button } from "../../../components/Button";
import { Dialog } from "../../../components/Dialog";
import { navigate, useRoute } from "../../../routing";
import { createStore, useStore } from "../../../store";
import { serverNow } from "../../../time/clock";
import { say } from "../Receipt";
import { FactInput } from "./FactInput";
import { Compared } from "./FactText";
import { Provenance } from "./Provenance";
import { factHref, hasExpired, standing } from "./wording";

/** The fact as it was when its correction began. It is kept apart from the list, which may change under the draft. */
export const correcting = createStore<Fact | null>(null);

export function CorrectDialog() {
  const fact = useStore(correcting);
  useEffect(() => () => correcting.set(null), []);
  return (
    fact && (
      <Dialog title="Correct this fact" onClose={() => correcting.set(null)}>
        <Correction fact={fact} />
      </Dialog>
    )
  );
}

function Correction({ fact }: { fact: Fact }) {
  const [text, setText] = useState(fact.text);
  /** What the correction would replace. Undefined once the fact has gone with nothing in its place. */
  const [target, setTarget] = useState<Fact | undefined>(fact);
  const input = useRef<HTMLTextAreaElement>(null);
  const onItsPage = useRoute().target === `facts/${fact.id}`;

  useEffect(() => {
    // After the dialog has opened, and taken the focus for its first button.
    queueMicrotask(() => {
      input.current?.focus();
      input.current?.setSelectionRange(fact.text.length, fact.text.length);
    });
  }, [fact]);

  const save = useMutation({
    async mutationFn() {
      if (!target) return remember({ text, topic: fact.topic, project: fact.project });
      const expiresAt = hasExpired(target, serverNow()) ? null : target.expiresAt;
      try {
        return await remember({ text, targetId: target.id, expectedText: target.text, expiresAt });
      } catch (error) {
        if (!(error instanceof ApiError && [404, 409].includes(error.status))) throw error;
        const history = error.status === 409 ? await fetchHistory(target.id) : null;
        const now = history ? standing(target.id, history.versions) : undefined;
        if (now?.id === target.id && now.text === target.text) throw error;
        setTarget(now);
        return null;
      }
    },
  });

  function submit(event: FormEvent) {
    event.preventDefault();
    if (save.isPending) return;
    const dialog = event.currentTarget.closest("dialog");
    save.mutate(undefined, {
      onSuccess(saved) {
        if (!saved) return;
        dialog?.close();
        const corrected = target ? "Corrected. The old wording stays in its history." : "Remembered.";
        say({ text: saved.outcome === "duplicate" ? "It stands as it was, as yours." : corrected });
        if (onItsPage) navigate(factHref(saved.id), { replace: true });
      },
    });
  }

  return (
    <form className="dialog-form memo-correction" onSubmit={submit}>
      {target !== fact && (
        <div className="memo-meanwhile" role="alert">
          <p>
            <b>{target ? "It changed while you were writing." : "It is no longer current."}</b> Nothing is
            saved yet, and your words are still below.
          </p>
          {target && (
            <>
              <p className="memo-text" dir="auto">
                <Compared text={target.text} other={fact.text} />
              </p>
              <Provenance fact={target} />
            </>
          )}
        </div>
      )}
      <FactInput
        ref={input}
        aria-label="What is true"
        rows={4}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      {save.error && (
        <p className="field-error" role="alert">
          {save.error.message}
        </p>
      )}
      {target?.authority !== "human" && (
        <p className="memory-hint">It becomes yours, and no agent can then replace it.</p>
      )}
      <footer>
        <Button onClick={(event) => event.currentTarget.closest("dialog")?.close()}>Cancel</Button>
        <Button type="submit" variant="primary" disabled={save.isPending}>
          {target === fact ? "Save" : target ? "Replace that with mine" : "Add as a new fact"}
        </Button>
      </footer>
    </form>
  );
}
