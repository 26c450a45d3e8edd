import {
  Bot,
  CircleDot,
  Database,
  Eye,
  FileText,
  FlaskConical,
  GitBranch,
  Globe,
  Hammer,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestionMark,
  Package,
  Pencil,
  Rocket,
  Search,
  ShieldCheck,
  Terminal,
} from "lucide-react";
import type { TraceEntry } from "../../api/types";

export const KIND_ICONS: Record<NonNullable<TraceEntry["kind"]>, LucideIcon> = {
  ask: MessageCircleQuestionMark,
  build: Hammer,
  check: ShieldCheck,
  delegate: Bot,
  deploy: Rocket,
  edit: Pencil,
  git: GitBranch,
  install: Package,
  observe: Eye,
  other: CircleDot,
  plan: ListChecks,
  query: Database,
  read: FileText,
  run: Terminal,
  search: Search,
  test: FlaskConical,
  web: Globe,
};

const OUTCOMES = {
  ok: null,
  error: "failed",
  denied: "denied",
  rejected: "rejected",
  interrupted: "interrupted",
  unknown: "no result",
};

/** How a step ended, unless it simply worked. */
export function verdict({ outcome, exitCode }: TraceEntry, live: boolean): string | null {
  if (exitCode) return `exit ${exitCode}`;
  if (outcome) return OUTCOMES[outcome];
  return live ? "running" : OUTCOMES.unknown;
}

/** `complete` is false when some model has no price. */
export function costText(usd: number | null, complete: boolean): string {
  if (usd === null || (usd === 0 && !complete)) return "unknown";
  const amount = `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
  return complete ? amount : `at least ${amount}`;
}

/** A path as seen from the session's folder. */
export function fromFolder(path: string, cwd: string | null): string {
  return cwd && path.startsWith(cwd) && /[\\/]/.test(path.charAt(cwd.length))
    ? path.slice(cwd.length + 1)
    : path;
}
