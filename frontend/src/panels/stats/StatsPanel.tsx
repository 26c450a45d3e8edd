import "./stats.css";
import { useStats } from "../../api/stats";
import type { Cost, Stats } from "../../api/types";
import { count, formatCompact, formatNumber } from "../../components/count";
import { Loaded } from "../../components/Loaded";
import { Page, PageHeader } from "../../components/Page";
import { Segmented } from "../../components/Segmented";
import { setParams, useRoute } from "../../routing";
import { NoSessions } from "../agents/NoSessions";
import { Activity, sessionsOf } from "./Activity";
import { Block } from "./Block";
import { CronHealth } from "./CronHealth";
import { costOf, dollars, hasSpend, hours, tokensOf } from "./figures";
import { WeekClock, YearMap } from "./Heat";
import { Ranking } from "./Ranking";
import { Spending } from "./Spending";

const SPANS = [
  { value: "14", label: "14 days" },
  { value: "30", label: "30 days" },
  { value: "90", label: "90 days" },
  { value: "365", label: "Year" },
];

export default function StatsPanel() {
  const asked = useRoute().params.days;
  const days = SPANS.find(({ value }) => value === asked)?.value ?? "14";
  return (
    <Page>
      <PageHeader title="Stats" summary="What your agents did, and what it cost">
        <Segmented
          label="Period"
          value={days}
          options={SPANS}
          onChange={(value) => setParams({ days: value === "14" ? null : value })}
        />
      </PageHeader>
      <Loaded query={useStats(Number(days))} what="the stats">
        {({ stats, cost }) => (isBlank(stats, cost) ? <NothingYet /> : <Figures stats={stats} cost={cost} />)}
      </Loaded>
    </Page>
  );
}

function isBlank(stats: Stats, cost: Cost): boolean {
  const totals = sessionsOf(stats.totals) + stats.ask.turns + stats.crons.length + tokensOf(cost);
  return totals === 0 && stats.year.every((day) => day.toolCalls === 0);
}

function NothingYet() {
  return (
    <NoSessions title="Nothing to count yet">its sessions are counted here, the earlier ones too</NoSessions>
  );
}

function Figures({ stats, cost }: { stats: Stats; cost: Cost }) {
  const { totals, ask, crons } = stats;
  // Work without a transcript was not free.
  const counted = hasSpend(cost) || totals.prompts + totals.toolCalls === 0;
  const tiles = [
    ["Sessions", formatNumber(sessionsOf(totals))],
    ["Prompts", formatNumber(totals.prompts)],
    ["Tool calls", formatNumber(totals.toolCalls)],
    ["Errors", formatNumber(totals.errors)],
    ["Subagents", formatNumber(totals.subagentSpawns)],
    ["Active", hours(totals.activeMs)],
    ["Tokens", counted ? formatCompact(tokensOf(cost)) : "unknown"],
    cost.costUsd === null || !counted
      ? ["Cost", "unknown"]
      : [cost.costComplete ? "Cost" : "Cost, at least", dollars(cost.costUsd)],
  ];
  return (
    <div className="stats">
      <dl className="card stats-tiles">
        {tiles.map(([name, figure]) => (
          <div key={name}>
            <dt className="eyebrow">{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      <Activity stats={stats} />
      <Spending cost={cost} />
      <Block title="The last year" span={6}>
        <YearMap year={stats.year} />
      </Block>
      <Block title="When they work" span={4}>
        <WeekClock clock={stats.clock} />
      </Block>
      <Block title="Ask, all time" span={2}>
        <Ranking
          empty="No saved conversations"
          rows={ask.byModel.map((each) => ({
            name: each.model ?? each.provider,
            detail: each.provider,
            weight: each.turns,
            figure: count(each.turns / 2, "answer"),
          }))}
        />
        {ask.turns > 0 && (
          <p className="plot-reading">
            {count(ask.conversations, "conversation")}
            {(ask.costUsd !== null || !ask.costComplete) && ` · ${costOf(ask)}`}
          </p>
        )}
      </Block>
      {crons.length > 0 && <CronHealth crons={crons} />}
    </div>
  );
}
