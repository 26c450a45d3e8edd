import { memo, useMemo } from "react";
import { useGraph } from "../api/graph";
import { filtersOn, type Search } from "../api/search";
import { Button } from "../components/Button";
import { Select } from "../components/Field";
import { searchOf } from "./address";
import { choicesOf } from "./choices";

const LISTS = [
  { name: "folder", label: "Folder" },
  { name: "tag", label: "Tag" },
  { name: "type", label: "Type" },
] as const;
const DATES = [
  { name: "after", label: "Since" },
  { name: "before", label: "Before" },
] as const;

export function Filters({ search, onChange }: { search: Search; onChange(search: Search): void }) {
  const nodes = useGraph().data?.nodes;
  const choices = useMemo(() => choicesOf(nodes ?? []), [nodes]);
  return (
    <fieldset className="palette-filters" aria-label="Filters">
      {LISTS.map(({ name, label }) => (
        <Select
          key={name}
          label={label}
          value={search[name]}
          data-on={search[name] ? "" : undefined}
          onChange={(event) => onChange({ ...search, [name]: event.target.value })}
        >
          <option value="">Any {name}</option>
          <Names names={choices[name]} chosen={search[name]} />
        </Select>
      ))}
      <div>
        {DATES.map(({ name, label }) => (
          <label key={name} className="field-box" data-on={search[name] ? "" : undefined}>
            {label}
            <input
              type="date"
              max="9999-12-31"
              value={search[name]}
              onChange={(event) => onChange({ ...search, [name]: event.target.value })}
            />
          </label>
        ))}
      </div>
      {filtersOn(search) > 0 && (
        <Button
          variant="quiet"
          onClick={(event) => {
            event.currentTarget.closest("dialog")?.querySelector("input")?.focus();
            onChange(searchOf({ find: search.text }));
          }}
        >
          Clear the filters
        </Button>
      )}
    </fieldset>
  );
}

/** A vault may have thousands, which must not render again on each keystroke. */
const Names = memo(({ names, chosen }: { names: readonly string[]; chosen: string }) =>
  (chosen && !names.includes(chosen) ? [chosen, ...names] : names).map((name) => (
    <option key={name} value={name}>
      {name}
    </option>
  )),
);
