import type { ReactNode } from "react";

export interface Option {
  /** Unique within its section, and the same from one search to the next. */
  key: string;
  /** Where choosing it leads. */
  href: string;
  /** Done instead, by an option that leads nowhere. */
  act?: () => void;
  content: ReactNode;
  /** The node to light on the graph. */
  nodeId?: string;
}

/** What one source of results has for a search. */
export interface Section {
  label: string;
  options: readonly Option[];
  /** The options are those of an earlier search. */
  stale?: boolean;
  /** Stands in for the options: that nothing was found, or what went wrong. */
  message?: ReactNode;
  /** A quiet line at the foot of the palette. */
  remark?: ReactNode;
  /** Stays in view below the others, and holds actions instead of results. */
  pinned?: boolean;
}
