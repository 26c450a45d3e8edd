import { useDeleteConversation } from "../../api/ask";
import { Confirm } from "../../components/Confirm";
import { abandon } from "./flights";

export function DeleteDialog(props: { id: string; title: string; onClose(): void; onDeleted(): void }) {
  const { id, title, onClose, onDeleted } = props;
  const remove = useDeleteConversation(id);

  function action() {
    // An answer that ended later would bring the conversation back.
    abandon(id);
    return remove.mutateAsync();
  }

  function done() {
    onClose();
    onDeleted();
  }

  return (
    <Confirm title="Delete this conversation?" verb="Delete" action={action} onDone={done} onClose={onClose}>
      <blockquote className="ask-quoted">{title}</blockquote>
      <p>Its questions and answers will be gone from every device. Your notes stay as they are.</p>
    </Confirm>
  );
}
