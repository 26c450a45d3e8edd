import { Ban, Check, Hourglass, Link2, Pencil } from "lucide-react";
import { useState } from "react";
import type { Host } from "../../api/types";
import { Age } from "../../components/Age";
import { Button } from "../../components/Button";
import { Chip } from "../../components/Chip";
import { Command } from "../../components/Command";
import { count } from "../../components/count";
import { Standing } from "../../components/Standing";
import { href } from "../../routing";
import { describeSkew, updateCommand } from "./facts";
import { RenameDialog, RevokeDialog } from "./HostDialogs";
import { MemoryFolders } from "./MemoryFolders";

const STATES = {
  invited: { label: "Invited", icon: Hourglass, tone: "plain" },
  joined: { label: "Joined", icon: Check, tone: "good" },
  revoked: { label: "Revoked", icon: Ban, tone: "plain" },
} as const;

export function HostCard(props: { host: Host; onInvite: () => void; onRevoked: () => void }) {
  const { host, onInvite, onRevoked } = props;
  const [dialog, setDialog] = useState<"rename" | "revoke" | null>(null);
  const close = () => setDialog(null);
  const invited = host.state === "invited";
  return (
    <article className="card host" data-standing={host.state} aria-label={host.name}>
      <header>
        <h2 className="truncate" title={host.name}>
          {host.name}
        </h2>
        <Standing {...STATES[host.state]} />
      </header>
      {!invited && <Facts host={host} />}
      {host.state === "joined" && <MemoryFolders hostId={host.id} />}
      {host.outdated && host.state === "joined" && (
        <div className="host-update">
          <p>Its companion is outdated. To update it, run this there:</p>
          <Command>{updateCommand(host)}</Command>
        </div>
      )}
      <footer>
        <Button variant="quiet" icon={Pencil} onClick={() => setDialog("rename")}>
          Rename
        </Button>
        <Button variant="quiet" icon={Link2} onClick={onInvite}>
          {invited ? "New line" : "Join again"}
        </Button>
        {host.state !== "revoked" && (
          <Button variant="quiet" icon={Ban} onClick={() => setDialog("revoke")}>
            {invited ? "Remove" : "Revoke"}
          </Button>
        )}
      </footer>
      {dialog === "rename" && <RenameDialog host={host} onClose={close} />}
      {dialog === "revoke" && <RevokeDialog host={host} onClose={close} onRevoked={onRevoked} />}
    </article>
  );
}

function Facts({ host }: { host: Host }) {
  const agents = Object.entries(host.agents);
  return (
    <>
      <dl>
        <div title="A companion is silent while no agent is working.">
          <dt className="eyebrow">Last contact</dt>
          <dd>
            {host.lastContact === null ? (
              "Never"
            ) : (
              <>
                <Age since={host.lastContact} /> ago
              </>
            )}
          </dd>
        </div>
        <div title="Against the server's clock. The times of events are corrected for it.">
          <dt className="eyebrow">Clock</dt>
          <dd>{describeSkew(host.skewMs)}</dd>
        </div>
        <div title="Events that were waiting on the host at its last contact.">
          <dt className="eyebrow">Backlog</dt>
          <dd>{host.backlog > 0 ? count(host.backlog, "event") : "None"}</dd>
        </div>
        <div title="Events that the host could not keep, or the server could not read.">
          <dt className="eyebrow">Dropped</dt>
          <dd className={host.dropped > 0 ? "host-loss" : undefined}>
            {host.dropped > 0 ? count(host.dropped, "event") : "None"}
          </dd>
        </div>
      </dl>
      {host.companion !== null && (
        <div className="host-versions">
          {agents.map(([source, version]) => (
            <Chip key={source}>
              <b>{source}</b> {version}
            </Chip>
          ))}
          {agents.length === 0 && <Chip tone="accent">No agent has hooks</Chip>}
          <Chip tone={host.outdated ? "accent" : "plain"}>
            Companion {host.companion}
            {host.outdated && " · outdated"}
          </Chip>
          {host.python && <Chip>Python {host.python}</Chip>}
          {host.platform && <Chip>{host.platform}</Chip>}
          {host.metadataOnly && <Chip>Metadata only</Chip>}
          <Chip href={href("memory", "whisper")}>Whisper: {host.whisper}</Chip>
          <Chip>Briefing: {host.briefing ? "on" : "off"}</Chip>
          <Chip>
            <span
              className="truncate"
              title={host.vault ?? "Name it on that host with: config --vault FOLDER"}
            >
              Copy of the vault: {host.vault ?? "none"}
            </span>
          </Chip>
        </div>
      )}
    </>
  );
}
