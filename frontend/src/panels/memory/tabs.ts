import { type ComponentType, lazy } from "react";
import { useMemoryOverview } from "../../api/memory";
import { useProposalCount } from "../../api/upkeep";

export interface Tab {
  /** Its address is `#/memory/<id>`. Whatever follows that is the view's own to read. */
  id: string;
  label: string;
  View: ComponentType;
  /** A hook that gives how many things wait there for a decision. */
  useWaiting?: () => number | undefined;
}

/** In order; the first is the panel's own address. A view lies inside the page, under the header and the tabs. */
export const TABS: readonly Tab[] = [
  { id: "facts", label: "Facts", View: lazy(() => import("./facts/FactsView")) },
  {
    id: "challenges",
    label: "Challenges",
    View: lazy(() => import("./challenges/ChallengesView")),
    useWaiting: () => useMemoryOverview().data?.states.challenge,
  },
  {
    id: "proposals",
    label: "Proposals",
    View: lazy(() => import("./proposals/ProposalsView")),
    useWaiting: useProposalCount,
  },
  { id: "documents", label: "Documents", View: lazy(() => import("./documents/DocumentsView")) },
  { id: "whisper", label: "Whisper", View: lazy(() => import("./whisper/WhisperView")) },
  { id: "briefing", label: "Briefing", View: lazy(() => import("./briefing/BriefingView")) },
  { id: "quarantine", label: "Quarantine", View: lazy(() => import("./quarantine/QuarantineView")) },
];
