import { type FormEvent, useRef, useState } from "react";
import { Button } from "../../../components/Button";
import { Dialog } from "../../../components/Dialog";
import { Field } from "../../../components/Field";
import { serverNow } from "../../../time/clock";
import { travel } from "./usePast";
import { fromFields, lastOf, PRESETS, type Span, toField } from "./window";

export function WindowDialog({ window, onClose }: { window: Span; onClose(): void }) {
  const form = useRef<HTMLFormElement>(null);
  const [error, setError] = useState<string | null>(null);

  function choose(span: Span): void {
    form.current?.closest("dialog")?.close();
    travel(span);
  }

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    const span = fromFields(String(fields.get("from")), String(fields.get("to")), serverNow());
    if (typeof span === "string") setError(span);
    else choose(span);
  }

  return (
    <Dialog title="Choose a window" onClose={onClose}>
      <div className="past-presets">
        {PRESETS.map(({ label, ms }) => (
          <Button key={label} onClick={() => choose(lastOf(ms, serverNow()))}>
            {label}
          </Button>
        ))}
      </div>
      <form ref={form} className="past-custom" onSubmit={submit} noValidate>
        <Field
          label="From"
          name="from"
          type="datetime-local"
          defaultValue={toField(window.from)}
          error={error}
        />
        <Field label="To" name="to" type="datetime-local" defaultValue={toField(window.to)} />
        <Button type="submit" variant="primary">
          Show this window
        </Button>
      </form>
    </Dialog>
  );
}
