import {
  Ban,
  CalendarClock,
  Check,
  Eye,
  FileText,
  Folder,
  Hourglass,
  RefreshCw,
  TriangleAlert,
} from "lucide-react";
import { useState, useSyncExternalStore } from "react";
import { type Share, useLink } from "../../api/shares";
import { Age } from "../../components/Age";
import { Button } from "../../components/Button";
import { Standing } from "../../components/Standing";
import { href } from "../../routing";
import { Exposure } from "../../sharing/Exposure";
import { FreshLink } from "../../sharing/FreshLink";
import { onTick, serverNow } from "../../time/clock";
import { formatMoment } from "../../time/moment";
import { ExpiryDialog, RevokeDialog, RotateDialog } from "./ShareDialogs";

const STATES = {
  live: { label: "Live", icon: Check, tone: "good" },
  expired: { label: "Expired", icon: Hourglass, tone: "plain" },
  away: { label: "Missing", icon: TriangleAlert, tone: "accent" },
  deleted: { label: "Ended", icon: Ban, tone: "plain" },
} as const;

export function ShareCard({ share }: { share: Share }) {
  const { kind, path, expiresAt, openedAt } = share;
  const lapsed = useSyncExternalStore(onTick, () => expiresAt !== null && expiresAt <= serverNow());
  const state = share.state === "live" && lapsed ? "expired" : share.state;
  const url = useLink(share.id);
  const [listing, setListing] = useState(false);
  const [dialog, setDialog] = useState<"expiry" | "rotate" | "revoke" | null>(null);
  const close = () => setDialog(null);
  const ended = state === "deleted";
  const present = !ended && state !== "away";

  return (
    <article className="card share" aria-label={path} data-standing={state}>
      <header>
        {kind === "note" ? <FileText aria-label="Note" /> : <Folder aria-label="Folder" />}
        <h2>{kind === "note" && present ? <a href={href("brain", path)}>{path}</a> : path}</h2>
        <Standing {...STATES[state]} />
      </header>
      {share.label && <p className="share-label">For {share.label}</p>}
      {ended && <p>The {kind} was deleted, so this link has ended for good.</p>}
      {state === "away" && (
        <p>
          The {kind} is missing, as when a disk is not mounted. The link works again if it comes back as it
          was.
        </p>
      )}
      <dl>
        <div>
          <dt className="eyebrow">Created</dt>
          <dd>{formatMoment(share.createdAt)}</dd>
        </div>
        {!ended && (
          <div>
            <dt className="eyebrow">{lapsed ? "Expired" : "Expires"}</dt>
            <dd>{expiresAt === null ? "Never" : formatMoment(expiresAt)}</dd>
          </div>
        )}
        <div>
          <dt className="eyebrow">Last opened</dt>
          <dd>
            {openedAt === null ? (
              "Never"
            ) : (
              <>
                <Age since={openedAt} /> ago
              </>
            )}
          </dd>
        </div>
      </dl>
      {url && state === "live" && <FreshLink url={url} />}
      {listing && present && <Exposure extent={share} />}
      <footer>
        {present && (
          <Button variant="quiet" icon={Eye} aria-expanded={listing} onClick={() => setListing(!listing)}>
            Contents
          </Button>
        )}
        {!ended && (
          <Button variant="quiet" icon={CalendarClock} onClick={() => setDialog("expiry")}>
            Expiry
          </Button>
        )}
        {state === "live" && (
          <Button variant="quiet" icon={RefreshCw} onClick={() => setDialog("rotate")}>
            Rotate
          </Button>
        )}
        <Button variant="quiet" icon={Ban} onClick={() => setDialog("revoke")}>
          {ended ? "Remove" : "Revoke"}
        </Button>
      </footer>
      {dialog === "expiry" && <ExpiryDialog share={share} onClose={close} />}
      {dialog === "rotate" && <RotateDialog share={share} onClose={close} />}
      {dialog === "revoke" && <RevokeDialog share={share} onClose={close} />}
    </article>
  );
}
