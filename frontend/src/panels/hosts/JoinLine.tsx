import { Check, RotateCw, TriangleAlert, X } from "lucide-react";
import { useEffect, useRef, useState, useSyncExternalStore } from "react";
import type { Host, Invitation } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { Command } from "../../components/Command";
import { Segmented } from "../../components/Segmented";
import { StateGlyph } from "../../design/StateGlyph";
import { href } from "../../routing";
import { onTick, serverNow } from "../../time/clock";
import { formatDuration } from "../../time/duration";
import { isLoopback, isWindows } from "./facts";

const SHELLS = [
  { value: "command", label: "Linux or macOS" },
  { value: "powershell", label: "PowerShell" },
] as const;

interface JoinLineProps {
  invitation: Invitation;
  host: Host;
  joined: boolean;
  onRenew: () => void;
  onClose: () => void;
}

export function JoinLine({ invitation, host, joined, onRenew, onClose }: JoinLineProps) {
  const frame = useRef<HTMLElement>(null);
  const [shell, setShell] = useState<"command" | "powershell">(isWindows(host) ? "powershell" : "command");
  const left = useSyncExternalStore(onTick, () => {
    const ms = invitation.expiresAt - serverNow();
    return ms > 0 ? formatDuration(ms) : null;
  });
  // It may have been asked for from a card far down the page.
  useEffect(() => frame.current?.focus(), []);

  return (
    <section ref={frame} className="card join" data-joined={joined} aria-label="Join line" tabIndex={-1}>
      <header>
        <h2>{joined ? `${host.name} has joined` : `Paste this on ${host.name}`}</h2>
        <IconButton icon={X} label="Hide the join line" onClick={onClose} />
      </header>
      {!joined && left && (
        <>
          <Segmented label="Shell" value={shell} options={SHELLS} onChange={setShell} />
          <Command key={shell}>{invitation[shell]}</Command>
          <p>
            It needs Python 3.9 or later, and shows its plan before it changes anything. The line works once,
            and expires in {left}.
          </p>
          {isLoopback(invitation.command) && (
            <p className="host-warning">
              <TriangleAlert />
              <span>
                This address works only on the server's own machine. For any other, set{" "}
                <code>ARMILLARY_PUBLIC_URL</code> to an address that it can reach, restart Armillary and get a
                new line.
              </span>
            </p>
          )}
        </>
      )}
      <p className="join-status" role="status">
        {joined && (
          <>
            <Check />
            <span>
              Start an agent there, and it will show on <a href={href("agents")}>the Agents board</a>.
            </span>
          </>
        )}
        {!joined && left && (
          <>
            <StateGlyph state="running" />
            Waiting for it to join…
          </>
        )}
        {!joined && !left && "This line has expired."}
      </p>
      {!joined && !left && (
        <Button icon={RotateCw} onClick={onRenew}>
          Get a new line
        </Button>
      )}
    </section>
  );
}
