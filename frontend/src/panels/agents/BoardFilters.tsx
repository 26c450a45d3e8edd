import type { Session } from "../../api/types";
import { ToggleChip } from "../../components/Chip";
import { Select } from "../../components/Field";
import { StateGlyph } from "../../design/StateGlyph";
import { groupBy } from "../../groupBy";
import { setParams } from "../../routing";
import { type Filters, inScope, STATE_LABELS, STATES } from "./board";

export function BoardFilters({ sessions, filters }: { sessions: Session[]; filters: Filters }) {
  const byState = groupBy(inScope(sessions, filters), (session) => session.state);
  const chosen = filters.states;
  return (
    <div className="board-filters">
      <fieldset aria-label="States">
        {STATES.filter((state) => byState.has(state) || chosen.includes(state)).map((state) => (
          <ToggleChip
            key={state}
            pressed={chosen.includes(state)}
            onToggle={() =>
              setParams({
                state: STATES.filter((each) => chosen.includes(each) !== (each === state)).join(","),
              })
            }
          >
            <StateGlyph state={state} size={14} />
            {STATE_LABELS[state]} <b>{byState.get(state)?.length ?? 0}</b>
          </ToggleChip>
        ))}
      </fieldset>
      <div>
        <Facet field="host" label="Host" sessions={sessions} chosen={filters.host} />
        <Facet field="source" label="Source" sessions={sessions} chosen={filters.source} />
      </div>
    </div>
  );
}

function Facet(props: {
  field: "host" | "source";
  label: string;
  sessions: Session[];
  chosen: string | null;
}) {
  const { field, label, sessions, chosen } = props;
  const values = new Set(sessions.map((session) => session[field]));
  if (chosen) values.add(chosen);
  return (
    <Select
      label={label}
      value={chosen ?? ""}
      onChange={(event) => setParams({ [field]: event.target.value })}
    >
      <option value="">All {field}s</option>
      {[...values].sort().map((value) => (
        <option key={value} value={value}>
          {value}
        </option>
      ))}
    </Select>
  );
}
