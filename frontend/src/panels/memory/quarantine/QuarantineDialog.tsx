import { liftQuarantine, quarantine, type Suspect } from "../../../api/memory";
import { Confirm } from "../../../components/Confirm";
import { count } from "../../../components/count";
import { say } from "../Receipt";

export function SuspectName({ suspect: { host, session } }: { suspect: Suspect }) {
  return (
    <>
      {session && (
        <>
          session <b>{session}</b>
          {host && " on "}
        </>
      )}
      {host && <b>{host}</b>}
    </>
  );
}

export function QuarantineDialog({ suspect, onClose }: { suspect: Suspect; onClose: () => void }) {
  async function action() {
    const { id, facts } = await quarantine(suspect);
    say({ text: `${count(facts, "fact")} quarantined.`, undo: () => liftQuarantine(id) });
  }

  return (
    <Confirm
      title={`Quarantine this ${suspect.session ? "session" : "host"}?`}
      verb="Quarantine"
      action={action}
      onClose={onClose}
    >
      <p>
        What agents wrote from <SuspectName suspect={suspect} /> is kept from every agent, and so is what they
        write there from now on. Nothing is deleted, and you can lift it at any time.
      </p>
    </Confirm>
  );
}
