import { Combine, Copy, Link2, type LucideIcon, Scale } from "lucide-react";
import type { ProposalKind } from "../../../api/upkeep";

interface Look {
  icon: LucideIcon;
  name: string;
  question: string;
  /** The label of the button that rejects it. */
  refusal: string;
}

/** The most pressing first. */
export const KINDS: Record<ProposalKind, Look> = {
  conflict: { icon: Scale, name: "Conflict", question: "Which is true?", refusal: "Both are true" },
  duplicate: { icon: Copy, name: "Duplicate", question: "Do these say the same?", refusal: "Keep both" },
  cluster: {
    icon: Combine,
    name: "Cluster",
    question: "Could one fact say all this?",
    refusal: "Keep apart",
  },
  link: { icon: Link2, name: "Link", question: "Does it mean this note?", refusal: "Leave unlinked" },
};
