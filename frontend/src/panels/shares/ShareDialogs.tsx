import { useState } from "react";
import { revokeShare, rotateShare, type Share, setExpiry } from "../../api/shares";
import { Confirm } from "../../components/Confirm";
import { expiryAfter, Lifetime, USUAL_HOURS } from "../../sharing/Lifetime";

interface Props {
  share: Share;
  onClose: () => void;
}

export function ExpiryDialog({ share, onClose }: Props) {
  const [hours, setHours] = useState(USUAL_HOURS);
  return (
    <Confirm
      title="Change the expiry"
      verb="Save"
      variant="primary"
      action={() => setExpiry(share.id, expiryAfter(hours))}
      onClose={onClose}
    >
      <p>Counted from now. The link stays the same, and works again if it had expired.</p>
      <Lifetime hours={hours} onChange={setHours} />
    </Confirm>
  );
}

export function RotateDialog({ share, onClose }: Props) {
  return (
    <Confirm title="Rotate this link?" verb="Rotate" action={() => rotateShare(share.id)} onClose={onClose}>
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
