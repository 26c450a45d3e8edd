import type { FormEvent } from "react";
import { useDeleteConversation } from "../../api/ask";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { abandon } from "./flights";

export function DeleteDialog(props: { id: string; title: string; onClose(): void; onDeleted(): void }) {
  const { id, title, onClose, onDeleted } = props;
  const remove = useDeleteConversation(id);

  function submit(event: FormEvent) {
    event.preventDefault();
    const dialog = event.currentTarget.closest("dialog");
    // An answer that ended later would bring the conversation back.
    abandon(id);
    remove.mutate(undefined, {
      onSuccess() {
        dialog?.close();
        onClose();
        onDeleted();
      },
    });
  }

  return (
    <Dialog title="Delete this conversation?" onClose={onClose}>
      <form className="ask-dialog" onSubmit={submit}>
        <blockquote>{title}</blockquote>
        <p>Its questions and answers will be gone from every device. Your notes stay as they are.</p>
        {remove.error && (
          <p className="field-error" role="alert">
            {remove.error.message}
          </p>
        )}
        <footer>
          <Button onClick={(event) => event.currentTarget.closest("dialog")?.close()}>Cancel</Button>
          <Button type="submit" disabled={remove.isPending}>
            Delete
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
