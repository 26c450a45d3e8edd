import { useId } from "react";
import { usePreview } from "../../api/crons";
import { ToggleChip } from "../../components/Chip";
import { Field } from "../../components/Field";
import { useSettled } from "../../palette/useSettled";
import type { Draft } from "./draft";
import { Countdown } from "./Marks";
import { momentIn } from "./wording";

export interface FieldsProps {
  draft: Draft;
  change: (part: Partial<Draft>) => void;
}

export const VERBATIM = { autoComplete: "off", autoCapitalize: "none", spellCheck: false } as const;
const EXAMPLES = ["every 30m", "daily@07:30", "weekly@mon 09:00", "0 9 * * 1-5"];
const TYPING_MS = 300;

export function ScheduleFields({ draft, change, serverZone }: FieldsProps & { serverZone: string }) {
  const zones = useId();
  const schedule = useSettled(draft.schedule.trim(), TYPING_MS);
  const { data, error } = usePreview(schedule, useSettled(draft.timezone?.trim() ?? "", TYPING_MS));
  const [, field, fault] = /^(?:(\w+) is not valid: )?(.*)/s.exec(error?.message ?? "") ?? [];
  const message = fault && fault.charAt(0).toUpperCase() + fault.slice(1);
  return (
    <fieldset className="card">
      <legend>When</legend>
      <Field
        label="Schedule"
        className="field-code"
        value={draft.schedule}
        onChange={(event) => change({ schedule: event.target.value })}
        error={field === "timezone" ? null : message}
        required
        {...VERBATIM}
      />
      <div className="job-examples">
        {EXAMPLES.map((example) => (
          <ToggleChip
            key={example}
            pressed={example === draft.schedule}
            onToggle={() => change({ schedule: example })}
          >
            {example}
          </ToggleChip>
        ))}
      </div>
      <Field
        label="Time zone"
        placeholder={`The server's: ${serverZone}`}
        value={draft.timezone ?? ""}
        onChange={(event) => change({ timezone: event.target.value })}
        error={field === "timezone" ? message : null}
        list={zones}
        {...VERBATIM}
      />
      <datalist id={zones}>
        {Intl.supportedValuesOf("timeZone").map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
      <section className="job-preview" aria-label="Next runs">
        {data && schedule && !error ? (
          <>
            <p role="status">{data.description}</p>
            <ol>
              {data.nextRuns.map((at) => (
                <li key={at}>
                  {momentIn(at, data.timezone)} <Countdown to={at} />
                </li>
              ))}
            </ol>
          </>
        ) : (
          <p className="job-hint">Its next runs show here.</p>
        )}
      </section>
      <label className="job-tick">
        <input
          type="checkbox"
          checked={draft.catchUp}
          onChange={(event) => change({ catchUp: event.target.checked })}
        />
        <span>
          Catch up
          <small className="job-hint">If the host or the server was away, run once when it is back.</small>
        </span>
      </label>
    </fieldset>
  );
}
