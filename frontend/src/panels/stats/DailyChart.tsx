import { ceiling, dayLabel } from "./figures";
import { Plot } from "./Plot";

export interface DailyValue {
  date: string;
  /** Null where there is nothing to measure. */
  value: number | null;
  reading: string;
}

interface DailyChartProps {
  label: string;
  days: DailyValue[];
  summary: string;
  format: (value: number) => string;
  /** Draws a share from 0 to 1 as dots, in place of bars. */
  share?: boolean;
}

export function DailyChart({ label, days, summary, format, share = false }: DailyChartProps) {
  const top = share ? 1 : ceiling(Math.max(...days.map(({ value }) => value ?? 0)));
  const ends = [days[0], days[days.length >> 1], days.at(-1)];
  return (
    <Plot
      label={label}
      className="daily"
      summary={summary}
      readings={days.map(({ date, reading }) => `${dayLabel(date)}: ${reading}`)}
    >
      {(chosen) => (
        <>
          <span className="daily-top">{format(top)}</span>
          <div className={share ? "daily-marks daily-dots" : "daily-marks"}>
            {days.map(({ date, value }, index) => (
              <div key={date} data-mark={index} data-chosen={index === chosen || undefined}>
                {value !== null && (share || value > 0) && (
                  <i style={{ height: `${(value / top) * 100}%` }} />
                )}
              </div>
            ))}
          </div>
          <div className="daily-dates">
            {ends.map((day) => day && <span key={day.date}>{dayLabel(day.date)}</span>)}
          </div>
        </>
      )}
    </Plot>
  );
}
