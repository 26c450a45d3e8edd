import { ArchiveRestore, Globe, type LucideIcon, Pencil, Pin, PinOff, Trash2 } from "lucide-react";
import type { MouseEvent } from "react";
import { adjustFact, type Fact, forgetFact, restoreFact } from "../../../api/memory";
import { Button, IconButton } from "../../../components/Button";
import { keepPlace } from "../keepPlace";
import { report } from "../Receipt";
import { correcting } from "./CorrectDialog";

/** What bringing a fact back is called in each state, and what it then is. */
const RETURNS: Partial<Record<Fact["state"], readonly [label: string, done: string]>> = {
  forgotten: ["Restore", "Restored."],
  archived: ["Restore", "Restored."],
  merged: ["Restore", "Restored."],
  removed: ["Restore", "Restored."],
  dismissed: ["Reopen", "The challenge is open again."],
  quarantined: ["Accept as my own", "It is yours now."],
};

interface Action {
  label: string;
  icon: LucideIcon;
  run: () => unknown;
  /** The fact leaves the list that it is in. */
  leaves?: boolean;
}

function actionsOf(fact: Fact): Action[] {
  const { id, pinned } = fact;
  // Restoring would not put a fact back in quarantine, so forgetting one there has no undo.
  const undo = fact.state === "current" ? () => restoreFact(id) : undefined;
  const forget: Action = {
    label: "Forget",
    icon: Trash2,
    run: () => report(forgetFact(fact), () => ({ text: "Forgotten.", undo })),
    leaves: true,
  };
  if (fact.state !== "current") {
    const [label, text] = RETURNS[fact.state] ?? [];
    if (!label || !text) return [];
    const run = () => report(restoreFact(id), () => ({ text }));
    return [
      { label, icon: ArchiveRestore, run, leaves: true },
      ...(fact.state === "quarantined" ? [forget] : []),
    ];
  }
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
