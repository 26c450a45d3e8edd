import "./walks.css";
import { Route, Search, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { Button, IconButton } from "../../../components/Button";
import { count } from "../../../components/count";
import { NodeGlyph } from "../../../design/NodeGlyph";
import { useGroupColor } from "../../../design/useGroupColor";
import { usePhone } from "../../../shell/usePhone";
import type { Body } from "../model/scene";
import { MAX_HOPS } from "../model/walk";
import type { BrainRoute } from "../useBrainRoute";
import type { Walked } from "../useWalk";

interface WalkProps {
  route: BrainRoute;
  walked: Walked;
}

const REACHES = Array.from({ length: MAX_HOPS }, (_, i) => i + 1);

function Hops({ route, walked, body }: WalkProps & { body: Body }) {
  const chosen = walked.origin === body ? route.walk.hops : null;
  return (
    <fieldset className="brain-hops" aria-label="Hops">
      <span aria-hidden="true">Hops</span>
      {REACHES.map((reach) => (
        <button
          key={reach}
          type="button"
          aria-label={count(reach, "hop")}
          aria-pressed={reach === chosen}
          title={`Light what is within ${count(reach, "link")}`}
          onClick={() => (reach === chosen ? route.endWalk() : route.walkFrom(body.node, reach))}
        >
          {reach}
        </button>
      ))}
    </fieldset>
  );
}

/** Under the reader: the ways to set out from its node. */
export function WalkBar(props: WalkProps & { body: Body }) {
  return (
    <section className="brain-walk-bar" aria-label="Explore from here">
      <Hops {...props} />
      <Button variant="quiet" icon={Route} onClick={() => props.route.startPath(props.body.node)}>
        Path to…
      </Button>
    </section>
  );
}

/** Says in words what is being walked. `onFind` goes to the filter, and `onEnd` back to the view. */
export function WalkNote({ onFind, onEnd, ...props }: WalkProps & { onFind(): void; onEnd(): void }) {
  const { route, walked } = props;
  const { origin, walk } = walked;
  const { from, hops, choosing } = route.walk;
  const phone = usePhone();
  const note = useRef<HTMLElement>(null);
  // The button that began the path has gone with the reader.
  useEffect(() => {
    if (choosing) note.current?.focus();
  }, [choosing]);
  if (!from || (phone && route.target)) return null;
  return (
    <section
      ref={note}
      className="brain-walk"
      aria-label="Walk"
      data-covers={phone ? "foot" : "side"}
      tabIndex={-1}
    >
      <header>
        <p role="status">
          <Summary {...props} />
        </p>
        <IconButton
          icon={X}
          label={hops ? "Leave the neighbourhood" : "Clear the path"}
          onClick={() => {
            onEnd();
            route.endWalk();
          }}
        />
      </header>
      {origin && hops && <Hops {...props} body={origin} />}
      {origin && choosing && (
        <Button icon={Search} onClick={onFind}>
          Find it by name
        </Button>
      )}
      {walk && walk.trail.length > 1 && <Steps route={route} trail={walk.trail} />}
      {walked.barred && <Button onClick={() => route.setHidden([])}>Show what is hidden</Button>}
    </section>
  );
}

function Summary({ route: { walk: asked }, walked: { origin, goal, walk, barred } }: WalkProps) {
  if (!origin || (asked.to && !goal)) return <>“{origin ? asked.to : asked.from}” is not on the graph.</>;
  const start = <b>{origin.node.title}</b>;
  if (!walk) return <>Choose where the path from {start} should end.</>;
  if (!goal) {
    const reached = walk.hops.size - 1;
    if (reached === 0) return <>Nothing in view is linked with {start}.</>;
    return (
      <>
        {count(reached, "node")} within {count(asked.hops ?? 1, "hop")} of {start}
      </>
    );
  }
  if (goal === origin) return <>The path starts and ends at {start}.</>;
  if (walk.trail.length > 0) return <>Shortest path: {count(walk.trail.length - 1, "hop")}</>;
  return (
    <>
      No path joins {start} and <b>{goal.node.title}</b>
      {barred && " through what is shown"}.
    </>
  );
}

function Steps({ route, trail }: { route: BrainRoute; trail: readonly Body[] }) {
  const color = useGroupColor();
  return (
    <ol aria-label="Steps">
      {trail.map(({ id, node }) => (
        <li key={id}>
          <a href={route.hrefOf(node)} title={node.title}>
            <NodeGlyph type={node.type} color={color(node.group)} size={12} />
            <span className="truncate">{node.title}</span>
          </a>
        </li>
      ))}
    </ol>
  );
}
