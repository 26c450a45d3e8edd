export interface ReaderProps {
  /** A note's path or a node's id. */
  target: string;
  anchor?: string | null;
  onClose: () => void;
}

/** Fills its container, which must have a height. */
export function Reader({ target }: ReaderProps) {
  return <article>{target}</article>;
}
