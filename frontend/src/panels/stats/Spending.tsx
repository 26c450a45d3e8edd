import type { Cost } from "../../api/types";
import { count, formatCompact } from "../../components/count";
import { Segmented } from "../../components/Segmented";
import { setParams, useRoute } from "../../routing";
import { Block } from "./Block";
import { DailyChart } from "./DailyChart";
import { cacheHit, costOf, dollars, hasSpend, percent, type Spend, tokensOf } from "./figures";
import { Ranking } from "./Ranking";

const UNITS = [
  { value: "cost", label: "Cost" },
  { value: "tokens", label: "Tokens" },
] as const;
const NO_TOKENS = "No tokens in these days. They come from the transcripts of joined hosts.";

function basis({ costUsd, costComplete, reportedUsd }: Cost): string {
  const unknown = costComplete ? "" : " Some models have no known price: give one in ARMILLARY_PRICES.";
  if (!costUsd) return unknown;
  if (reportedUsd === 0) return `At the APIs' list prices.${unknown}`;
  if (costUsd - reportedUsd < 1e-6) return `As the agents reported it.${unknown}`;
  return `${dollars(reportedUsd)} as the agents reported it, the rest at list prices.${unknown}`;
}

export function Spending({ cost }: { cost: Cost }) {
  const unit = useRoute().params.spend === "tokens" ? "tokens" : "cost";
  const measure = (spend: Spend) => (unit === "cost" ? (spend.costUsd ?? 0) : tokensOf(spend));
  const rank = <Row extends Spend>(
    rows: Row[],
    name: (row: Row) => string,
    detail?: (row: Row) => string | null,
  ) =>
    rows
      .map((row) => ({
        name: name(row),
        detail: detail?.(row),
        weight: measure(row),
        figure: costOf(row),
        aside: `${formatCompact(tokensOf(row))} tokens`,
      }))
      .sort((a, b) => b.weight - a.weight);
  const hit = cacheHit(cost);

  if (!hasSpend(cost)) {
    return (
      <Block title="Spend" span={6}>
        <p className="plot-reading">{NO_TOKENS}</p>
      </Block>
    );
  }
  return (
    <>
      <Block
        title="Spend by day"
        span={4}
        control={
          <Segmented
            label="Measure spend in"
            value={unit}
            options={UNITS}
            onChange={(value) => setParams({ spend: value === "cost" ? null : value })}
          />
        }
      >
        <DailyChart
          label="Spend by day"
          format={unit === "cost" ? dollars : formatCompact}
          summary={basis(cost)}
          days={cost.byDay.map((day) => ({
            date: day.date,
            value: measure(day),
            reading: `${costOf(day)}, ${count(tokensOf(day), "token")}`,
          }))}
        />
      </Block>
      <Block title="Cache hits" span={2}>
        <DailyChart
          share
          label="Cache hits by day"
          format={percent}
          summary={
            hit === null ? "Nothing was sent" : `${percent(hit)} of the tokens sent came from the cache`
          }
          days={cost.byDay.map((day) => {
            const value = cacheHit(day);
            return { date: day.date, value, reading: value === null ? "nothing sent" : percent(value) };
          })}
        />
      </Block>
      <Block title="By model" span={2}>
        <Ranking empty="No tokens" rows={rank(cost.byModel, (row) => row.model)} />
      </Block>
      <Block title="By project" span={2}>
        <Ranking
          empty="No tokens"
          rows={rank(
            cost.byProject,
            (row) => row.project ?? "No folder",
            (row) => row.place,
          )}
        />
      </Block>
      <Block title="By host" span={2}>
        <Ranking empty="No tokens" rows={rank(cost.byHost, (row) => row.host)} />
      </Block>
    </>
  );
}
