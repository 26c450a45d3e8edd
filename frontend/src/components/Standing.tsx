import type { LucideIcon } from "lucide-react";

interface StandingProps {
  label: string;
  icon: LucideIcon;
  tone: "plain" | "good" | "accent";
}

/** The state of what a card is about, in its header. */
export function Standing({ label, icon: Icon, tone }: StandingProps) {
  return (
    <span className={`standing standing-${tone}`}>
      <Icon />
      {label}
    </span>
  );
}
