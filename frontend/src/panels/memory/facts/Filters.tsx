import { Pin, Search, ShieldAlert, X } from "lucide-react";
import { useState } from "react";
import type { Fact, FactFilter, MemoryOverview } from "../../../api/memory";
import { Button } from "../../../components/Button";
import { ToggleChip } from "../../../components/Chip";
import { formatNumber } from "../../../components/count";
import { Field, Select } from "../../../components/Field";
import { setParams, useRoute } from "../../../routing";
import { QuarantineDialog } from "../quarantine/QuarantineDialog";
import { projectName, STATES, WIDER_STATES } from "./wording";

type Options = readonly (readonly [value: string, label: string])[];

const WRITERS: Options = [
  ["human", "By you"],
  ["agent", "By agents"],
  ["pulled", "Pulled"],
];

export function Filters({ filter, overview }: { filter: FactFilter; overview: MemoryOverview | undefined }) {
  const { q = "" } = useRoute().params;
  const [asking, setAsking] = useState(false);
  const { host, session } = filter;
  const projects = overview?.projects ?? [];
  const states: Options = (Object.keys(STATES) as Fact["state"][])
    .map((state) => [state, overview?.states[state] ?? 0] as const)
    .filter(([state, facts]) => state !== "current" && (facts > 0 || state === filter.state))
    .map(([state, facts]) => [state, `${STATES[state]} (${formatNumber(facts)})`]);

  return (
    <search className="memo-filters">
      <Field
        label="Search facts"
        hideLabel
        type="search"
        icon={Search}
        placeholder="Search facts"
        value={q}
        maxLength={500}
        onChange={(event) => setParams({ q: event.target.value })}
      />
      <Choice
        name="state"
        label="State"
        any="Current"
        options={[...states, ...Object.entries(WIDER_STATES)]}
      />
      <Choice name="authority" label="Written by" any="By anyone" options={WRITERS} />
      <Choice
        name="project"
        label="Project"
        any="Any project"
        options={projects.map((key) => [key, projectName(key, projects)])}
      />
      <Choice
        name="host"
        label="Host"
        any="Any host"
        options={overview?.hosts.map((name) => [name, name]) ?? []}
      />
      <ToggleChip
        pressed={Boolean(filter.pinned)}
        onToggle={() => setParams({ pinned: filter.pinned ? null : "1" })}
      >
        <Pin />
        Pinned
      </ToggleChip>
      {session && (
        <ToggleChip pressed onToggle={() => setParams({ session: null })}>
          Session {session.slice(0, 8)}
          <X />
        </ToggleChip>
      )}
      {(host || session) && filter.state !== "quarantined" && (
        <Button variant="quiet" icon={ShieldAlert} onClick={() => setAsking(true)}>
          Quarantine this {session ? "session" : "host"}
        </Button>
      )}
      {asking && <QuarantineDialog suspect={{ host, session }} onClose={() => setAsking(false)} />}
    </search>
  );
}

/** One parameter of the address. It is left out while there is nothing to choose. */
function Choice({
  name,
  label,
  any,
  options,
}: {
  name: string;
  label: string;
  any: string;
  options: Options;
}) {
  const value = useRoute().params[name] ?? "";
  const all: Options =
    !value || options.some(([each]) => each === value) ? options : [...options, [value, value]];
  if (all.length === 0) return null;
  return (
    <Select label={label} value={value} onChange={(event) => setParams({ [name]: event.target.value })}>
      <option value="">{any}</option>
      {all.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </Select>
  );
}
