import { useDeleteSession } from "../../api/traces";
import { Confirm } from "../../components/Confirm";
import { href, navigate } from "../../routing";

export function DeleteDialog({ sessionId, onClose }: { sessionId: string; onClose: () => void }) {
  const removal = useDeleteSession(sessionId);
  return (
    <Confirm
      title="Delete this session?"
      verb="Delete for good"
      action={() => removal.mutateAsync()}
      onDone={() => navigate(href("sessions"), { replace: true })}
      onClose={onClose}
    >
      <p>
        Its prompts, steps and replies go for good, and a later sync will not bring them back. The agent's own
        files on its host stay.
      </p>
    </Confirm>
  );
}
