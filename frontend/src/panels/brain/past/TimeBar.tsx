import "./past.css";
import { ChevronDown, Pause, Play, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useState } from "react";
import { Button, IconButton } from "../../../components/Button";
import { setParams, useRoute } from "../../../routing";
import { serverNow } from "../../../time/clock";
import { formatDuration } from "../../../time/duration";
import { formatMoment } from "../../../time/moment";
import { clockTime } from "../../flows/wording";
import { Scrubber } from "./Scrubber";
import { travel, usePast } from "./usePast";
import { usePlayhead } from "./usePlayhead";
import { WindowDialog } from "./WindowDialog";
import { type Span, zoomed } from "./window";
import { dayOf, lengthOf } from "./wording";

const ZOOM = 4;

/** Lies under the sky or the table for as long as they show the past. */
export default function TimeBar({ window, onLeave }: { window: Span; onLeave(): void }) {
  const { query, stretches, at } = usePast();
  const head = usePlayhead(window, stretches, at);
  const [choosing, setChoosing] = useState(false);
  const zoom = (factor: number) => travel(zoomed(window, at, factor, serverNow()), at);
  const unnamed = !useRoute().params.moment && query.data !== undefined;
  useEffect(() => {
    if (unnamed) setParams({ moment: String(at) });
  }, [unnamed, at]);

  return (
    <section className="past" aria-label="Time travel">
      <div className="past-play">
        <IconButton
          icon={head.playing ? Pause : Play}
          label={head.playing ? "Pause" : "Play"}
          disabled={stretches.length === 0}
          onClick={head.toggle}
        />
        <Button variant="quiet" aria-label={`Speed: ${head.speed}×`} title="Speed" onClick={head.nextSpeed}>
          {head.speed}×
        </Button>
      </div>
      <p className="past-when">
        <time dateTime={new Date(at).toISOString()}>
          {dayOf(at)}, {clockTime(at)}
        </time>{" "}
        <span>{formatDuration(serverNow() - at)} ago</span>
      </p>
      <div className="past-window">
        <IconButton icon={ZoomOut} label="Widen the window" onClick={() => zoom(ZOOM)} />
        <Button variant="quiet" aria-label={`Window: ${lengthOf(window)}`} onClick={() => setChoosing(true)}>
          {lengthOf(window)}
          <ChevronDown />
        </Button>
        <IconButton icon={ZoomIn} label="Narrow the window" onClick={() => zoom(1 / ZOOM)} />
      </div>
      <Button className="past-leave" variant="primary" onClick={onLeave}>
        Back to now
      </Button>
      <Scrubber
        {...{ window, stretches, at }}
        replay={query.data}
        onSeek={head.seek}
        onRest={() => !head.playing && head.pause()}
        onToggle={head.toggle}
      />
      <p className="past-ends">
        <span>{formatMoment(window.from)}</span> <span>{formatMoment(window.to)}</span>
      </p>
      <p className="past-remark" role="status">
        <Remark window={window} query={query} quiet={stretches.length === 0} />
      </p>
      {choosing && <WindowDialog window={window} onClose={() => setChoosing(false)} />}
    </section>
  );
}

function Remark(props: { window: Span; query: ReturnType<typeof usePast>["query"]; quiet: boolean }) {
  const { window, query, quiet } = props;
  if (!query.data) {
    if (!query.error) return "Reading the past…";
    return (
      <>
        The past did not load. {query.error.message}{" "}
        <button type="button" onClick={() => query.refetch()}>
          Try again
        </button>
      </>
    );
  }
  const { wholeFrom } = query.data;
  if (wholeFrom === null) return quiet && "No agent was at work in this window. Widen it, or choose another.";
  if (wholeFrom >= window.to) return "Too much to replay at once, so some is left out. Narrow the window.";
  return (
    <>
      Too much to replay at once: it is whole only from {formatMoment(wholeFrom)}.{" "}
      <button type="button" onClick={() => travel({ from: window.from, to: wholeFrom })}>
        Show the earlier part
      </button>
    </>
  );
}
