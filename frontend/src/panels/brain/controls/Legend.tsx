import { ChevronUp } from "lucide-react";
import { useId, useState } from "react";
import { count, formatNumber } from "../../../components/count";
import { NodeGlyph } from "../../../design/NodeGlyph";
import { useGroupColor } from "../../../design/useGroupColor";
import { type Orbit, orderGroups } from "../layout/rings";
import { groupName } from "../model/groups";
import type { Body, Scene } from "../model/scene";

interface LegendProps {
  scene: Scene;
  orbits: readonly Orbit[] | undefined;
  hidden: ReadonlySet<string>;
  onHide(groups: string[]): void;
  reading: boolean;
}

/** The groups from the core outward, each a switch. It starts folded where it would cover the sky. */
export function Legend({ scene, orbits = [], hidden, onHide, reading }: LegendProps) {
  const id = useId();
  const color = useGroupColor();
  const [chosen, setChosen] = useState<boolean | null>(null);
  const open = chosen ?? (!reading && matchMedia("(min-aspect-ratio: 7/5) and (min-width: 1000px)").matches);
  const coreAlone = ([, members]: [string, readonly Body[]]) =>
    Number(members.every((body) => body === scene.core));
  const groups = orderGroups(scene.groups, orbits).sort((a, b) => coreAlone(b) - coreAlone(a));
  const names = groups.map(([group]) => group);
  const off = names.filter((group) => hidden.has(group));
  const notes = scene.bodies.filter((body) => body.node.path).length;

  return (
    <section className="brain-legend" aria-label="Legend" data-covers="">
      <ul id={id} hidden={!open}>
        {groups.map(([group, members]) => (
          <li key={group}>
            <button
              type="button"
              className="brain-group"
              aria-pressed={!hidden.has(group)}
              title={groupName(group)}
              onClick={() =>
                onHide(hidden.has(group) ? off.filter((each) => each !== group) : [...off, group])
              }
            >
              <NodeGlyph type={members[0]?.node.type ?? group} color={color(group)} size={12} />
              <span className="truncate">{groupName(group)}</span>{" "}
              <span className="brain-count">{formatNumber(members.length)}</span>
            </button>
            <button
              type="button"
              className="brain-only"
              aria-label={`Show only ${groupName(group)}`}
              onClick={() => onHide(names.filter((each) => each !== group))}
            >
              only
            </button>
          </li>
        ))}
      </ul>
      {off.length > 0 && (
        <button type="button" className="brain-restore" onClick={() => onHide([])}>
          Show {count(off.length, "hidden group")}
        </button>
      )}
      <button
        type="button"
        className="brain-totals"
        aria-expanded={open}
        aria-controls={id}
        onClick={() => setChosen(!open)}
      >
        {count(notes, "note")} · {count(scene.links.length, "link")}
        <ChevronUp />
      </button>
    </section>
  );
}
