import { useMutation } from "@tanstack/react-query";
import type { FormEvent, ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";

interface ConfirmProps {
  title: string;
  verb: string;
  /** `primary` is for what can be undone. */
  variant?: "danger" | "primary";
  action: () => Promise<unknown>;
  /** Called even if a live event has removed the dialog before the reply came. */
  onDone?: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog that does one thing. It stays open, with the reason, if that fails. */
export function Confirm({
  title,
  verb,
  variant = "danger",
  action,
  onDone,
  onClose,
  children,
}: ConfirmProps) {
  const doing = useMutation({
    mutationFn: (_dialog: HTMLDialogElement | null) => action(),
    onSuccess(_reply, dialog) {
      dialog?.close();
      onDone?.();
    },
  });

  function submit(event: FormEvent) {
    event.preventDefault();
    doing.mutate(event.currentTarget.closest("dialog"));
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <form className="dialog-form" onSubmit={submit}>
        {children}
        {doing.error && (
          <p className="field-error" role="alert">
            {doing.error.message}
          </p>
        )}
        <footer>
          <Button onClick={(event) => event.currentTarget.closest("dialog")?.close()}>Cancel</Button>
          <Button type="submit" variant={variant} disabled={doing.isPending}>
            {verb}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
