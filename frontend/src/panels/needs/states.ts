import {
  Check,
  Keyboard,
  type LucideIcon,
  ShieldQuestionMark,
  SquareTerminal,
  TimerOff,
  Unplug,
  X,
} from "lucide-react";
import type { Approval } from "../../api/types";

export const STATES: Record<Approval["state"], { icon: LucideIcon; label: string; meaning?: string }> = {
  waiting: { icon: ShieldQuestionMark, label: "Waiting" },
  allowed: { icon: Check, label: "Allowed" },
  denied: { icon: X, label: "Denied" },
  passed: { icon: SquareTerminal, label: "Left to the terminal" },
  answered: { icon: Keyboard, label: "Answered on its host", meaning: "The session has moved on." },
  expired: { icon: TimerOff, label: "Not answered in time", meaning: "The agent's own prompt took over." },
  abandoned: { icon: Unplug, label: "Withdrawn", meaning: "The agent stopped waiting, or lost the server." },
};
