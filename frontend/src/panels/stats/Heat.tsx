import type { Stats } from "../../api/types";
import { count } from "../../components/count";
import { dayLabel, heatScale, monthLabel, WEEKDAYS, weekdayOf } from "./figures";
import { Plot } from "./Plot";

const hourLabel = (hour: number) => `${String(hour).padStart(2, "0")}:00`;
const HOURS = Array.from({ length: 24 }, (_, hour) => hour);

function Cell(props: { mark: number; chosen: number | null; heat: number; row: number; column: number }) {
  return (
    <i
      data-mark={props.mark}
      data-heat={props.heat}
      data-chosen={props.mark === props.chosen || undefined}
      style={{ gridArea: `${props.row} / ${props.column}` }}
    />
  );
}

/** A column for each week, with the months above. */
export function YearMap({ year }: { year: Stats["year"] }) {
  const heat = heatScale(year.map((day) => day.toolCalls));
  const lead = year[0] ? weekdayOf(year[0].date) : 0;
  const week = (index: number) => Math.floor((index + lead) / 7) + 1;
  return (
    <Plot
      label="Tool calls on each day of the last year"
      className="heat heat-year"
      strides={[7, 1]}
      readings={year.map((day) => `${dayLabel(day.date)}: ${count(day.toolCalls, "tool call")}`)}
      summary={`${count(year.filter((day) => day.toolCalls > 0).length, "day")} with agents at work`}
    >
      {(chosen) => (
        <div>
          {year.map(
            ({ date }, index) =>
              date.endsWith("-01") &&
              week(index) < 52 && (
                <span key={date} style={{ gridArea: `1 / ${week(index)} / auto / span 2` }}>
                  {monthLabel(date)}
                </span>
              ),
          )}
          {year.map(({ date, toolCalls }, index) => (
            <Cell
              key={date}
              mark={index}
              chosen={chosen}
              heat={heat(toolCalls)}
              row={weekdayOf(date) + 2}
              column={week(index)}
            />
          ))}
        </div>
      )}
    </Plot>
  );
}

export function WeekClock({ clock }: { clock: Stats["clock"] }) {
  const calls = clock.flat();
  const heat = heatScale(calls);
  const when = (index: number) => `${WEEKDAYS[Math.floor(index / 24)]} ${hourLabel(index % 24)}`;
  const most = Math.max(...calls);
  return (
    <Plot
      label="Tool calls by weekday and hour"
      className="heat heat-clock"
      strides={[1, 24]}
      readings={calls.map((value, index) => `${when(index)}: ${count(value, "tool call")}`)}
      summary={most > 0 ? `Busiest at ${when(calls.indexOf(most))}` : "No tool calls in these days"}
    >
      {(chosen) => (
        <div>
          {[0, 6, 12, 18].map((hour) => (
            <span key={hour} style={{ gridArea: `1 / ${hour + 2} / auto / span 4` }}>
              {hourLabel(hour)}
            </span>
          ))}
          {WEEKDAYS.map((name, day) => [
            <span key={name} style={{ gridArea: `${day + 2} / 1` }}>
              {name}
            </span>,
            ...HOURS.map((hour) => (
              <Cell
                key={`${name} ${hour}`}
                mark={day * 24 + hour}
                chosen={chosen}
                heat={heat(clock[day]?.[hour] ?? 0)}
                row={day + 2}
                column={hour + 2}
              />
            )),
          ])}
        </div>
      )}
    </Plot>
  );
}
