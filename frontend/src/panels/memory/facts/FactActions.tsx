import { ArchiveRestore, Globe, type LucideIcon, Pencil, Pin, PinOff, Trash2 } from "lucide-react";
import type { MouseEvent } from "react";
import { adjustFact, type Fact, forgetFact, restoreFact } from "../../../api/memory";
import { Button, IconButton } from "../../../components/Button";
import { keepPlace } from "../keepPlace";
import { report } from "../Receipt";
import { correcting } from "./CorrectDialog";

const RESTORABLE: readonly Fact["state"][] = ["forgotten", "archived", "merged", "removed"];

interface Action {
  label: string;
  icon: LucideIcon;
  run: () => unknown;
  /** The fact leaves the list that it is in. */
  leaves?: boolean;
}

function actionsOf(fact: Fact): Action[] {
  const { id, pinned } = fact;
  if (RESTORABLE.includes(fact.state)) {
    const run = () => report(restoreFact(id), () => ({ text: "Restored." }));
    return [{ label: "Restore", icon: ArchiveRestore, run, leaves: true }];
  }
  const forget: Action = {
    label: "Forget",
    icon: Trash2,
    run: () => report(forgetFact(fact), () => ({ text: "Forgotten.", undo: () => restoreFact(id) })),
    leaves: true,
  };
  if (fact.state !== "current") return fact.state === "quarantined" ? [forget] : [];
  const promote: Action = {
    label: "Promote",
    icon: Globe,
    run: () =>
      report(adjustFact(id, { promoted: true }), () => ({
        text: "Promoted. Agents in every project may now be told it.",
        undo: () => adjustFact(id, { promoted: false }),
      })),
  };
  const pin: Action = {
    label: pinned ? "Unpin" : "Pin",
    icon: pinned ? PinOff : Pin,
    run: () => report(adjustFact(id, { pinned: !pinned })),
  };
  return [
    ...(fact.authority === "agent" && !fact.promoted ? [promote] : []),
    ...(fact.authority === "pulled" ? [] : [pin]),
    { label: "Correct", icon: Pencil, run: () => correcting.set(fact) },
    forget,
  ];
}

export function FactActions({ fact, labelled = false }: { fact: Fact; labelled?: boolean }) {
  return actionsOf(fact).map(({ label, icon, run, leaves }) => {
    const onClick = (event: MouseEvent) => {
      if (leaves) keepPlace(event.currentTarget);
      run();
    };
    // One key for both, so that the button keeps the focus.
    const key = label === "Unpin" ? "Pin" : label;
    return labelled ? (
      <Button key={key} icon={icon} onClick={onClick}>
        {label}
      </Button>
    ) : (
      <IconButton key={key} icon={icon} label={label} onClick={onClick} />
    );
  });
}
