import type { ComponentProps } from "react";
import { isComposing } from "../../../components/composing";

/** A fact is one line however long, so Enter submits its form. */
export function FactInput(props: ComponentProps<"textarea">) {
  return (
    <textarea
      className="memo-input"
      dir="auto"
      enterKeyHint="done"
      required
      onKeyDown={(event) => {
        if (event.key !== "Enter" || isComposing(event)) return;
        event.preventDefault();
        event.currentTarget.form?.requestSubmit();
      }}
      {...props}
    />
  );
}
