import { formatNumber } from "../../components/count";

/** Lines added and removed. */
export function Lines({ added, removed }: { added?: number | null; removed?: number | null }) {
  if (!added && !removed) return null;
  return (
    <span className="trace-lines">
      {Boolean(added) && <ins>+{formatNumber(added ?? 0)}</ins>}
      {Boolean(removed) && <del>−{formatNumber(removed ?? 0)}</del>}
    </span>
  );
}
