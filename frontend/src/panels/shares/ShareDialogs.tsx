import "../memory/memory.css";
import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { revokeShare, rotateShare, type Share, setExpiry } from "../../api/shares";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { expiryAfter, Lifetime, USUAL_HOURS } from "../../sharing/Lifetime";
import { Confirm } from "../memory/Confirm";

interface Props {
  share: Share;
  onClose: () => void;
}

export function ExpiryDialog({ share, onClose }: Props) {
  const [hours, setHours] = useState(USUAL_HOURS);
  const save = useMutation({ mutationFn: () => setExpiry(share.id, expiryAfter(hours)) });

  function submit(event: FormEvent) {
    event.preventDefault();
    const dialog = event.currentTarget.closest("dialog");
    save.mutate(undefined, { onSuccess: () => dialog?.close() });
  }

  return (
    <Dialog title="Change the expiry" onClose={onClose}>
      <form className="share-form" onSubmit={submit}>
        <p>Counted from now. The link stays the same, and works again if it had expired.</p>
        <Lifetime hours={hours} onChange={setHours} />
        {save.error && (
          <p className="field-error" role="alert">
            {save.error.message}
          </p>
        )}
        <footer>
          <Button type="submit" variant="primary" disabled={save.isPending}>
            Save
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}

export function RotateDialog({ share, onClose }: Props) {
  return (
    <Confirm title="Replace this link?" verb="Rotate" action={() => rotateShare(share.id)} onClose={onClose}>
      <p>
        You get a new link to <b>{share.path}</b>. The old one stops at once, even where it is open.
      </p>
    </Confirm>
  );
}

export function RevokeDialog({ share, onClose }: Props) {
  const ended = share.state === "deleted";
  const verb = ended ? "Remove" : "Revoke";
  return (
    <Confirm title={`${verb} this link?`} verb={verb} action={() => revokeShare(share.id)} onClose={onClose}>
      <p>
        The link to <b>{share.path}</b>{" "}
        {ended ? "has ended already, and leaves this list." : "stops at once, even where it is open."}
      </p>
    </Confirm>
  );
}
