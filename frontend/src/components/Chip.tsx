import type { ReactNode } from "react";

interface ChipProps {
  tone?: "plain" | "accent" | "live" | "danger";
  /** Makes it a link. */
  href?: string;
  children: ReactNode;
}

export function Chip({ tone = "plain", href, children }: ChipProps) {
  const Tag = href ? "a" : "span";
  return (
    <Tag className={`chip chip-${tone}`} href={href}>
      {children}
    </Tag>
  );
}

/** A chip that switches a filter on and off. */
export function ToggleChip(props: { pressed: boolean; onToggle: () => void; children: ReactNode }) {
  return (
    <button type="button" className="chip chip-toggle" aria-pressed={props.pressed} onClick={props.onToggle}>
      {props.children}
    </button>
  );
}
