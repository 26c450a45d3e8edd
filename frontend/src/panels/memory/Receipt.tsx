import { X } from "lucide-react";
import { useEffect, useState } from "react";
import { Button, IconButton } from "../../components/Button";
import { createStore, useStore } from "../../store";

interface Said {
  text: string;
  failed?: boolean;
  undo?: () => Promise<unknown>;
}

const SHOWN_MS = 12_000;
const latest = createStore<Said | null>(null);

export const say = (said: Said) => latest.set(said);

/** Says how an action ended. It outlives the row that began it, which a live update may take away. */
export function report<Result>(action: Promise<Result>, done?: (result: Result) => Said): Promise<void> {
  return action.then(
    (result) => done && say(done(result)),
    (error: Error) => say({ text: error.message, failed: true }),
  );
}

export function Receipt() {
  const said = useStore(latest);
  const [held, setHeld] = useState<Said | null>(null);
  const undo = said?.undo;

  useEffect(() => {
    if (!said || said.failed || held === said) return;
    const timer = setTimeout(() => latest.set(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [said, held]);
  useEffect(() => () => latest.set(null), []);

  return (
    <div
      className="receipt-place"
      role="status"
      onPointerEnter={() => setHeld(said)}
      onFocus={() => setHeld(said)}
    >
      {said && (
        <div className="receipt" data-failed={said.failed}>
          <p>{said.text}</p>
          {undo && (
            <Button
              onClick={() => {
                latest.set(null);
                void report(undo(), () => ({ text: "Undone." }));
              }}
            >
              Undo
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => latest.set(null)} />
        </div>
      )}
    </div>
  );
}
