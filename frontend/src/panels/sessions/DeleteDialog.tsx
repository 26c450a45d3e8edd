import { useDeleteSession } from "../../api/traces";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { href, navigate } from "../../routing";

export function DeleteDialog({ sessionId, onClose }: { sessionId: string; onClose: () => void }) {
  const removal = useDeleteSession(sessionId);
  const leave = () => navigate(href("sessions"), { replace: true });
  return (
    <Dialog title="Delete this session?" onClose={onClose}>
      <div className="trace-delete">
        <p>
          Its prompts, steps and replies go for good, and a later sync will not bring them back. The agent's
          own files on its host stay.
        </p>
        {removal.error && (
          <p className="field-error" role="alert">
            {removal.error.message}
          </p>
        )}
        <footer>
          <Button onClick={(event) => event.currentTarget.closest("dialog")?.close()}>Cancel</Button>
          <Button
            className="trace-danger"
            disabled={removal.isPending}
            onClick={() => removal.mutate(undefined, { onSuccess: leave })}
          >
            Delete for good
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}
