import "./needs.css";
import {
  Bell,
  CalendarX,
  CircleCheck,
  CircleX,
  DatabaseBackup,
  GitCompareArrows,
  Hand,
  HeartCrack,
  type LucideIcon,
  Scale,
  ShieldQuestionMark,
  Unplug,
  X,
} from "lucide-react";
import { useRef } from "react";
import { useDismiss } from "../api/needs";
import type { Need, NeedList } from "../api/types";
import { Age } from "../components/Age";
import { Button, IconButton } from "../components/Button";
import { formatNumber } from "../components/count";
import { Empty } from "../components/States";
import { Revealed } from "./Revealed";

/** A kind that is not listed gets the bell. */
const LOOKS: Record<string, { icon: LucideIcon; label: string }> = {
  approval: { icon: ShieldQuestionMark, label: "Approval" },
  blocked: { icon: Hand, label: "Blocked" },
  collision: { icon: GitCompareArrows, label: "Collision" },
  service: { icon: HeartCrack, label: "Service" },
  failed: { icon: CircleX, label: "Failed" },
  cron: { icon: CalendarX, label: "Cron" },
  backup: { icon: DatabaseBackup, label: "Backup" },
  host: { icon: Unplug, label: "Host" },
  finished: { icon: CircleCheck, label: "Finished" },
  challenge: { icon: Scale, label: "Challenge" },
};

export function NeedRows({ list, onFollow }: { list: NeedList; onFollow?: () => void }) {
  const dismiss = useDismiss();
  const frame = useRef<HTMLDivElement>(null);
  const shown = list.needs.filter((need) => !(dismiss.isPending && dismiss.variables.includes(need.id)));
  const unlisted = list.total - list.needs.length;

  function remove(needs: Need[]): void {
    // The button is about to go, and the keyboard would lose its place.
    const rows = [...(frame.current?.querySelectorAll("li") ?? [])];
    const at = needs.length === 1 && needs[0] ? shown.indexOf(needs[0]) : -2;
    ((rows[at + 1] ?? rows[at - 1])?.querySelector("button") ?? frame.current)?.focus();
    dismiss.mutate(needs.map((need) => need.id));
  }

  return (
    <div className="needs" ref={frame} tabIndex={-1}>
      {dismiss.error && (
        <p className="field-error" role="alert">
          Nothing was dismissed. {dismiss.error.message}
        </p>
      )}
      {shown.length === 0 ? (
        <Empty title="Nothing needs you">
          <p>An agent that waits, finishes or fails on any host shows here.</p>
        </Empty>
      ) : (
        <>
          <ol className="card" aria-label="Needs">
            {shown.map((need) => (
              <Row key={need.id} need={need} onFollow={onFollow} onDismiss={() => remove([need])} />
            ))}
          </ol>
          <footer>
            <span>{unlisted > 0 && `${formatNumber(unlisted)} more come after these.`}</span>
            <Button variant="quiet" onClick={() => remove(shown)}>
              {unlisted > 0 ? "Dismiss these" : "Dismiss all"}
            </Button>
          </footer>
        </>
      )}
    </div>
  );
}

function Row({ need, onFollow, onDismiss }: { need: Need; onFollow?: () => void; onDismiss: () => void }) {
  const { icon: Icon, label } = LOOKS[need.kind] ?? { icon: Bell, label: need.kind };
  return (
    <li className="need" data-kind={need.kind}>
      <a href={need.link} onClick={onFollow}>
        <span className="need-glyph">
          <Icon />
        </span>
        <strong className="need-title">
          <Revealed>{need.title}</Revealed>
        </strong>
        {need.detail && (
          <span className="need-detail">
            {need.kind === "finished" ? need.detail : <Revealed>{need.detail}</Revealed>}
          </span>
        )}
        <span className="need-origin truncate">
          <b>{label}</b>
          {need.host && ` · ${need.host}`}
          {need.since !== null && (
            <>
              {" · "}
              <Age since={need.since} />
            </>
          )}
        </span>
      </a>
      <IconButton icon={X} label={`Dismiss: ${need.title}`} onClick={onDismiss} />
    </li>
  );
}
