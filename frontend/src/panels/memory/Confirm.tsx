import { useMutation } from "@tanstack/react-query";
import type { FormEvent, ReactNode } from "react";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";

interface ConfirmProps {
  title: string;
  verb: string;
  action: () => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

export function Confirm({ title, verb, action, onClose, children }: ConfirmProps) {
  const doing = useMutation({ mutationFn: action });

  function submit(event: FormEvent) {
    event.preventDefault();
    const dialog = event.currentTarget.closest("dialog");
    doing.mutate(undefined, { onSuccess: () => dialog?.close() });
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <form className="memory-dialog" onSubmit={submit}>
        {children}
        {doing.error && (
          <p className="field-error" role="alert">
            {doing.error.message}
          </p>
        )}
        <footer>
          <Button onClick={(event) => event.currentTarget.closest("dialog")?.close()}>Cancel</Button>
          <Button type="submit" className="memory-grave" disabled={doing.isPending}>
            {verb}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
