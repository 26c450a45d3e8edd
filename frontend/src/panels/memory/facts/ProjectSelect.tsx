import { useMemoryOverview } from "../../../api/memory";
import { useWorkplaces } from "../../../api/workplaces";
import { Select } from "../../../components/Field";
import { projectName } from "./wording";

interface ProjectSelectProps {
  label: string;
  /** What choosing no project means here. */
  none: string;
  value: string;
  onChange: (key: string) => void;
}

/** Among the projects that have facts, and those where agents are at work. */
export function ProjectSelect({ label, none, value, onChange }: ProjectSelectProps) {
  const known = useMemoryOverview().data?.projects ?? [];
  const worked = useWorkplaces().data?.places.map(({ place }) => place) ?? [];
  const keys = [...new Set([...known, ...worked, value])].filter(Boolean);
  const named = keys.map((key) => ({ key, name: projectName(key, keys) }));
  return (
    <Select label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      <option value="">{none}</option>
      {named
        .sort((a, b) => a.name.localeCompare(b.name))
        .map(({ key, name }) => (
          <option key={key} value={key}>
            {name}
          </option>
        ))}
    </Select>
  );
}
