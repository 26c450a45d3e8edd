import { ArrowDownToLine, Brain, Info, TableOfContents } from "lucide-react";
import { useCallback, useMemo, useRef, useState } from "react";
import type { SessionState, Trace } from "../../api/types";
import { Button, IconButton } from "../../components/Button";
import { formatNumber } from "../../components/count";
import { Dialog } from "../../components/Dialog";
import { Segmented } from "../../components/Segmented";
import { Empty } from "../../components/States";
import { setParams, useRoute } from "../../routing";
import { DeleteDialog } from "./DeleteDialog";
import { EntryRow } from "./EntryRow";
import { Facts } from "./Facts";
import { Find } from "./Find";
import { Outline } from "./Outline";
import { pathTo, rowsOf, treeOf, VIEWS, windowSize } from "./rows";
import { useHighlight } from "./useHighlight";
import { useWindow } from "./useWindow";

const VIEW_OPTIONS = [
  { value: "all", label: "All" },
  { value: "chat", label: "Chat" },
  { value: "changes", label: "Changes" },
] as const;

export function TraceView({ trace, state }: { trace: Trace; state: SessionState }) {
  const { params } = useRoute();
  const { sessionId } = trace.session;
  const view = VIEWS.find((each) => each === params.view) ?? "all";
  const reasoning = params.reasoning === "1";
  const tree = useMemo(() => treeOf(trace.blocks.flatMap((block) => block.entries ?? [])), [trace.blocks]);
  const target = params.step && tree.byKey.has(params.step) ? params.step : null;
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const rows = useMemo(
    () => rowsOf(tree, { view, reasoning, target, toggled }),
    [tree, view, reasoning, target, toggled],
  );
  const list = useRef<HTMLOListElement>(null);
  const working = state === "running" || state === "blocked";
  const { from, to, atEnd, hold, goTo } = useWindow(
    list,
    rows,
    windowSize(view),
    target,
    !trace.session.ended,
  );
  useHighlight(list, params.find ?? "");

  const toggle = useCallback(
    (key: string, open: boolean) => {
      hold(key);
      setToggled((before) => new Map(before).set(key, open));
    },
    [hold],
  );
  function show(key: string) {
    const path = pathTo(tree, key);
    setToggled((before) => new Map([...before].filter(([other]) => !path.has(other))));
    setParams({ step: key, sheet: null });
    goTo(key);
  }
  const outline = <Outline turns={tree.turns} current={target} onChoose={show} />;
  const facts = <Facts trace={trace} />;

  return (
    <div className="trace">
      <div className="trace-side trace-outline">{outline}</div>
      <section className="trace-main" aria-label="Trace">
        <div className="trace-tools">
          <Segmented
            label="View"
            value={view}
            options={VIEW_OPTIONS}
            onChange={(value) => setParams({ view: value === "all" ? null : value, step: null })}
          />
          <IconButton
            icon={Brain}
            label="Show reasoning"
            aria-pressed={reasoning}
            onClick={() => setParams({ reasoning: reasoning ? null : "1" })}
          />
          <IconButton
            className="trace-outline-button"
            icon={TableOfContents}
            label="Outline"
            onClick={() => setParams({ sheet: "outline" })}
          />
          <IconButton
            className="trace-facts-button"
            icon={Info}
            label="Plan, cost and files"
            onClick={() => setParams({ sheet: "facts" })}
          />
          <Find sessionId={sessionId} query={params.find ?? ""} current={target} onMatch={show} />
        </div>
        {params.step && !target && (
          <p className="trace-note" role="status">
            The step in this link is not in the session.
          </p>
        )}
        {from > 0 && (
          <Button className="show-more" onClick={() => goTo(rows[from]?.entry.key ?? null, "stay")}>
            Show earlier ({formatNumber(from)} left)
          </Button>
        )}
        <ol ref={list} className="trace-rows" data-view={view}>
          {rows.slice(from, to).map(({ entry, depth, open }) => (
            <EntryRow
              key={entry.key}
              sessionId={sessionId}
              entry={entry}
              depth={depth}
              open={open}
              current={entry.key === target}
              live={entry.outcome ? false : state !== "ended" && state !== "stale"}
              nested={tree.within.get(entry.key)?.steps}
              onToggle={toggle}
            />
          ))}
        </ol>
        {rows.length === 0 && (
          <Empty title="Nothing to show yet">
            <p>{view === "all" ? "Prompts and steps appear here as they happen." : "Try the All view."}</p>
          </Empty>
        )}
        {to < rows.length && (
          <Button className="show-more" onClick={() => goTo(rows[to - 1]?.entry.key ?? null, "stay")}>
            Show later ({formatNumber(rows.length - to)} left)
          </Button>
        )}
        <div className="trace-latest">
          {!atEnd && (
            <Button icon={ArrowDownToLine} onClick={() => goTo(null)}>
              {working ? "Follow" : "Latest"}
            </Button>
          )}
        </div>
      </section>
      <aside className="trace-side trace-facts" aria-label="About this session">
        {facts}
      </aside>
      {params.sheet === "delete" && (
        <DeleteDialog sessionId={sessionId} onClose={() => setParams({ sheet: null })} />
      )}
      {(params.sheet === "outline" || params.sheet === "facts") && (
        <Dialog
          title={params.sheet === "facts" ? "This session" : "Outline"}
          onClose={() => setParams({ sheet: null })}
        >
          {params.sheet === "facts" ? facts : outline}
        </Dialog>
      )}
    </div>
  );
}
