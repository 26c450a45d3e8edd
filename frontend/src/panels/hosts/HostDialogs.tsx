import { type FormEvent, useEffect, useRef, useState } from "react";
import { useRenameHost, useRevokeHost } from "../../api/hosts";
import type { Host } from "../../api/types";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field } from "../../components/Field";

/** Closing through the element gives the focus back to whatever opened it. */
const closeAround = (element: Element) => element.closest("dialog")?.close();

export function RenameDialog({ host, onClose }: { host: Host; onClose: () => void }) {
  const rename = useRenameHost(host.id);
  const [name, setName] = useState(host.name);
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);

  function submit(event: FormEvent) {
    event.preventDefault();
    const form = event.currentTarget;
    rename.mutate(name, { onSuccess: () => closeAround(form) });
  }

  return (
    <Dialog title="Rename the host" onClose={onClose}>
      <form className="host-dialog" onSubmit={submit}>
        <Field
          ref={input}
          label="New name"
          value={name}
          onChange={(event) => setName(event.target.value)}
          error={rename.error?.message}
          required
          maxLength={64}
          autoComplete="off"
        />
        <footer>
          <Button onClick={(event) => closeAround(event.currentTarget)}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={rename.isPending}>
            Rename
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}

export function RevokeDialog(props: { host: Host; onClose: () => void; onRevoked: () => void }) {
  const { host, onClose, onRevoked } = props;
  const revoke = useRevokeHost(host.id);
  const verb = host.state === "invited" ? "Remove" : "Revoke";

  function submit(event: FormEvent) {
    event.preventDefault();
    const form = event.currentTarget;
    revoke.mutate(undefined, {
      onSuccess() {
        closeAround(form);
        onRevoked();
      },
    });
  }

  return (
    <Dialog title={`${verb} this host?`} onClose={onClose}>
      <form className="host-dialog" onSubmit={submit}>
        <p>
          <b>{host.name}</b>{" "}
          {host.state === "invited"
            ? "has not joined. Its join line will stop working."
            : "will be refused from now on. Its sessions stay, and it can join again with a new line."}
        </p>
        {revoke.error && (
          <p className="field-error" role="alert">
            {revoke.error.message}
          </p>
        )}
        <footer>
          <Button onClick={(event) => closeAround(event.currentTarget)}>Cancel</Button>
          <Button type="submit" className="host-revoke" disabled={revoke.isPending}>
            {verb}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
