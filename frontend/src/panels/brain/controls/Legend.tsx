import "./legend.css";
import { ChevronUp, Palette } from "lucide-react";
import { useId, useState } from "react";
import { count, formatNumber } from "../../../components/count";
import { Segmented } from "../../../components/Segmented";
import { NodeGlyph } from "../../../design/NodeGlyph";
import { useGroupColor } from "../../../design/useGroupColor";
import { type Orbit, orderGroups } from "../layout/rings";
import { SCHEMES, type Scheme } from "../model/bands";
import type { Tint } from "../model/colouring";
import { groupName } from "../model/groups";
import type { Body, Scene } from "../model/scene";
import { type BrainRoute, SPACINGS } from "../useBrainRoute";
import type { Facets } from "../useFacets";

interface LegendProps {
  route: BrainRoute;
  scene: Scene;
  orbits: readonly Orbit[] | undefined;
  facets: Facets;
}

const OPTIONS = Object.entries(SCHEMES).map(([value, label]) => ({ value: value as Scheme, label }));
const MEANINGS: Partial<Record<Scheme, string>> = {
  community: "Each is named for its best linked note.",
  age: "Newer notes are larger.",
  use: "Notes that agents use more are larger.",
};

/** The groups from the core outward. */
function groupTints(scene: Scene, orbits: readonly Orbit[], color: (group: string) => string): Tint[] {
  const coreAlone = ([, members]: [string, readonly Body[]]) =>
    Number(members.every((body) => body === scene.core));
  return orderGroups(scene.groups, orbits)
    .sort((a, b) => coreAlone(b) - coreAlone(a))
    .map(([key, members]) => ({ key, name: groupName(key), members, color: color(key), size: 1 }));
}

/** What the colours mean, each a switch, and the spacing. It starts folded where it would cover the sky. */
export function Legend({ route, scene, orbits = [], facets }: LegendProps) {
  const { hidden, scheme, spacing, setHidden } = route;
  const id = useId();
  const color = useGroupColor();
  const [chosen, setChosen] = useState<boolean | null>(null);
  const busy = route.target !== null || route.walk.from !== null;
  const open = chosen ?? (!busy && matchMedia("(min-aspect-ratio: 7/5) and (min-width: 1000px)").matches);
  const tints = scheme === "type" ? groupTints(scene, orbits, color) : (facets.colouring?.tints ?? []);
  const keys = tints.map(({ key }) => key);
  const off = [...hidden].filter((key) => keys.includes(key) || scene.groups.has(key));
  const notes = scene.bodies.filter((body) => body.node.path).length;

  return (
    <section className="brain-legend" aria-label="Legend" data-covers="">
      <div id={id} className="brain-legend-body" hidden={!open}>
        <ul>
          {tints.map(({ key, name, members, color, size }) => (
            <li key={key}>
              <button
                type="button"
                className="brain-group"
                aria-pressed={!hidden.has(key)}
                title={name}
                onClick={() =>
                  setHidden(hidden.has(key) ? off.filter((each) => each !== key) : [...off, key])
                }
              >
                <span className="brain-swatch" style={{ scale: size }}>
                  <NodeGlyph
                    type={scheme === "type" ? (members[0]?.node.type ?? key) : ""}
                    color={color}
                    size={12}
                  />
                </span>
                <span className="truncate">{name}</span>{" "}
                <span className="brain-count">{formatNumber(members.length)}</span>
              </button>
              <button
                type="button"
                className="brain-only"
                aria-label={`Show only ${name}`}
                onClick={() => setHidden(keys.filter((each) => each !== key))}
              >
                only
              </button>
            </li>
          ))}
        </ul>
        <Meaning scheme={scheme} facets={facets} />
        <Segmented label="Colour by" value={scheme} options={OPTIONS} onChange={route.setScheme} />
        <label className="brain-spacing">
          Spacing
          <input
            type="range"
            {...SPACINGS}
            value={spacing}
            onChange={(event) => route.setSpacing(event.target.valueAsNumber)}
          />
          <span className="brain-count" aria-hidden="true">
            {spacing}×
          </span>
        </label>
      </div>
      {off.length > 0 && (
        <button type="button" className="brain-restore" onClick={() => setHidden([])}>
          Show {count(off.length, "hidden group")}
        </button>
      )}
      <button
        type="button"
        className="brain-totals"
        aria-expanded={open}
        aria-controls={id}
        title="Legend, colours and spacing"
        onClick={() => setChosen(!open)}
      >
        <Palette />
        <span>
          {count(notes, "note")} ·{" "}
          {open || scheme === "type" ? count(scene.links.length, "link") : `by ${scheme}`}
        </span>
        <ChevronUp />
      </button>
    </section>
  );
}

function Meaning({ scheme, facets: { bands, failed } }: { scheme: Scheme; facets: Facets }) {
  if (failed) {
    return (
      <p role="alert">
        Could not colour by {scheme}. {failed.error?.message}{" "}
        <button type="button" onClick={() => failed.refetch()}>
          Try again
        </button>
      </p>
    );
  }
  const text = bands ? MEANINGS[scheme] : `Sorting by ${scheme}…`;
  return text && <p role="status">{text}</p>;
}
