import type { Stats } from "../../api/types";
import { count, formatCompact, formatNumber } from "../../components/count";
import { Segmented } from "../../components/Segmented";
import { setParams, useRoute } from "../../routing";
import { Block } from "./Block";
import { DailyChart } from "./DailyChart";
import { hours } from "./figures";
import { Ranking } from "./Ranking";

type Counts = Stats["totals"];

export const sessionsOf = (counts: Counts): number => counts.interactiveSessions + counts.cronSessions;

const MEASURES = {
  calls: { label: "Calls", of: (counts: Counts) => counts.toolCalls, format: formatCompact },
  sessions: { label: "Sessions", of: sessionsOf, format: formatCompact },
  errors: { label: "Errors", of: (counts: Counts) => counts.errors, format: formatCompact },
  time: {
    label: "Time",
    of: (counts: Counts) => counts.activeMs / 3_600_000,
    format: (h: number) => hours(h * 3_600_000),
  },
};
const OPTIONS = Object.entries(MEASURES).map(([value, { label }]) => ({
  value: value as keyof typeof MEASURES,
  label,
}));

function reading(counts: Counts): string {
  const parts = [
    count(sessionsOf(counts), "session"),
    count(counts.toolCalls, "call"),
    count(counts.errors, "error"),
  ];
  return `${parts.join(", ")}, ${hours(counts.activeMs)}`;
}

export function Activity({ stats }: { stats: Stats }) {
  const asked = useRoute().params.show;
  const shown = OPTIONS.find(({ value }) => value === asked)?.value ?? "calls";
  const { of, format } = MEASURES[shown];
  return (
    <>
      <Block
        title="Work by day"
        span={4}
        control={
          <Segmented
            label="Measure work in"
            value={shown}
            options={OPTIONS}
            onChange={(value) => setParams({ show: value === "calls" ? null : value })}
          />
        }
      >
        <DailyChart
          label="Work by day"
          format={format}
          summary={reading(stats.totals)}
          days={stats.days.map((day) => ({ date: day.date, value: of(day), reading: reading(day) }))}
        />
      </Block>
      <Block title="Top tools" span={2}>
        <Ranking
          empty="No tool calls in these days"
          rows={stats.topTools.map((each) => ({
            name: each.tool,
            weight: each.count,
            figure: formatNumber(each.count),
          }))}
        />
      </Block>
    </>
  );
}
