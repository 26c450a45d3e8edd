import { useEffect, useRef, useState } from "react";
import { useRenameHost, useRevokeHost } from "../../api/hosts";
import type { Host } from "../../api/types";
import { Confirm } from "../../components/Confirm";
import { Field } from "../../components/Field";

export function RenameDialog({ host, onClose }: { host: Host; onClose: () => void }) {
  const rename = useRenameHost(host.id);
  const [name, setName] = useState(host.name);
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);

  return (
    <Confirm
      title="Rename this host"
      verb="Rename"
      variant="primary"
      action={() => rename.mutateAsync(name)}
      onClose={onClose}
    >
      <Field
        ref={input}
        label="New name"
        value={name}
        onChange={(event) => setName(event.target.value)}
        required
        maxLength={64}
        autoComplete="off"
      />
    </Confirm>
  );
}

export function RevokeDialog(props: { host: Host; onClose: () => void; onRevoked: () => void }) {
  const { host, onClose, onRevoked } = props;
  const revoke = useRevokeHost(host.id);
  const verb = host.state === "invited" ? "Remove" : "Revoke";
  return (
    <Confirm
      title={`${verb} this host?`}
      verb={verb}
      action={() => revoke.mutateAsync()}
      onDone={onRevoked}
      onClose={onClose}
    >
      <p>
        <b>{host.name}</b>{" "}
        {host.state === "invited"
          ? "has not joined. Its join line will stop working."
          : "will be refused from now on. Its sessions stay, and it can join again with a new line."}
      </p>
    </Confirm>
  );
}
