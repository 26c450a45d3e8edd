import { ChevronLeft, ChevronRight } from "lucide-react";
import { useSyncExternalStore } from "react";
import { type CalendarEntry, useWeek } from "../../api/crons";
import { Button, IconButton } from "../../components/Button";
import { Loaded } from "../../components/Loaded";
import { useSwipe } from "../../gestures/useSwipe";
import { href, setParams, useRoute } from "../../routing";
import { onTick, serverNow } from "../../time/clock";
import { formatTime } from "../../time/moment";
import { addDays, dayOf, firstDay, noonOf } from "./days";
import { SlotMark, Ticks } from "./Marks";
import { STATES, tally } from "./wording";

const span = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "long", year: "numeric" });
const weekday = new Intl.DateTimeFormat(undefined, { weekday: "short" });

export function Week() {
  const asked = useRoute().params.week;
  const today = useSyncExternalStore(onTick, () => dayOf(serverNow()));
  const start = firstDay(asked, today);
  const query = useWeek(start);
  const move = (days: number) => setParams({ week: addDays(start, days) });
  const swiped = useSwipe((by) => move(7 * by));
  return (
    <section ref={swiped} className="week" aria-label="Calendar" aria-busy={query.isPlaceholderData}>
      <header>
        <h2>{span.formatRange(noonOf(start), noonOf(addDays(start, 6)))}</h2>
        <IconButton icon={ChevronLeft} label="The week before" onClick={() => move(-7)} />
        <Button variant="quiet" onClick={() => setParams({ week: null })}>
          Today
        </Button>
        <IconButton icon={ChevronRight} label="The week after" onClick={() => move(7)} />
      </header>
      <Loaded query={query} what="the calendar">
        {({ days }) => (
          <ol className="card week-days">
            {days.map(({ date, entries }) => (
              <li key={date} aria-current={date === today ? "date" : undefined}>
                <h3>
                  <span className="eyebrow">{weekday.format(noonOf(date))}</span> {noonOf(date).getDate()}
                </h3>
                <ul>
                  {entries.map((entry) => (
                    <Entry key={`${entry.jobId} ${entry.at} ${entry.runId}`} entry={entry} />
                  ))}
                  {entries.length === 0 && <li className="week-nothing">No runs</li>}
                </ul>
              </li>
            ))}
          </ol>
        )}
      </Loaded>
    </section>
  );
}

function Entry({ entry }: { entry: CalendarEntry }) {
  const { jobId, name, at, state, runId, hours, counts } = entry;
  return (
    <li>
      <a
        className={hours ? "week-many" : "week-one"}
        data-slot={state}
        href={href("crons", jobId, { run: runId?.toString() })}
        title={`${name}: ${hours ? tally(counts) : STATES[state]}`}
      >
        {hours ? (
          <>
            <span className="truncate">{name}</span>
            <Ticks states={hours} label="The day, hour by hour" />
            <small>{tally(counts)}</small>
          </>
        ) : (
          <>
            <SlotMark state={state} bare />
            <small>
              {formatTime(at)}
              {state !== "ok" && state !== "coming" && <span aria-hidden="true"> {STATES[state]}</span>}
            </small>
            <span className="truncate">{name}</span>
          </>
        )}
      </a>
    </li>
  );
}
