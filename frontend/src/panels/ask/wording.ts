import type { AnswerDetails } from "../../api/types";
import { formatNumber } from "../../components/count";

export function costWords(dollars: number | null): string {
  if (dollars === null) return "cost unknown";
  if (dollars === 0) return "no charge";
  if (dollars < 0.0001) return "under $0.0001";
  return `$${dollars.toFixed(dollars < 1 ? 4 : 2)}`;
}

export function tokenWords(usage: AnswerDetails["usage"]): string {
  if (usage === null) return "tokens unknown";
  const { input = 0, cacheRead = 0, cacheWrite = 0, output = 0 } = usage;
  const cached = cacheRead > 0 ? ` (${formatNumber(cacheRead)} cached)` : "";
  return `${formatNumber(input + cacheRead + cacheWrite)} tokens in${cached}, ${formatNumber(output)} out`;
}
