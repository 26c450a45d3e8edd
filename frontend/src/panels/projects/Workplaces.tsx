import "./workplaces.css";
import { Eye, GitCompareArrows, Pencil } from "lucide-react";
import { useState } from "react";
import type { GraphNode, Presence, Workplace } from "../../api/types";
import { Age } from "../../components/Age";
import { Chip } from "../../components/Chip";
import { count } from "../../components/count";
import { ShowMore } from "../../components/ShowMore";
import { StateGlyph } from "../../design/StateGlyph";
import { href } from "../../routing";
import { STATE_LABELS } from "../agents/board";

const SESSIONS_SHOWN = 3;
const FILES_SHOWN = 3;

const isLive = ({ state }: Presence) => state !== "ended" && state !== "stale";

/** Who has worked where in the last day. */
export function Workplaces({ places, nodes }: { places: readonly Workplace[]; nodes: readonly GraphNode[] }) {
  return (
    <section className="workplaces" aria-label="Who works where">
      <h2 className="eyebrow">Who works where</h2>
      <ShowMore items={places} step={6}>
        {(shown) => (
          <ul>
            {shown.map((place) => (
              <li key={`${place.place} ${place.nodeId}`}>
                <PlaceCard place={place} node={nodes.find((node) => node.id === place.nodeId)} />
              </li>
            ))}
          </ul>
        )}
      </ShowMore>
    </section>
  );
}

function PlaceCard({ place, node }: { place: Workplace; node: GraphNode | undefined }) {
  const [all, setAll] = useState(false);
  const name = (node?.path && node.title) || place.name;
  const { sessions } = place;
  const collides = sessions.some((session) => session.files.some((file) => file.collides));
  return (
    <article className="card workplace" aria-label={name}>
      <header>
        <h3 className="truncate" title={place.place.replace(/^dir:/, "")}>
          {node ? <a href={href("projects", node.id)}>{name}</a> : name}
        </h3>
        {collides && (
          <Chip tone="danger">
            <GitCompareArrows aria-hidden /> Collision
          </Chip>
        )}
      </header>
      <ul>
        {sessions.slice(0, all ? undefined : SESSIONS_SHOWN).map((session) => (
          <SessionRow key={session.sessionId} session={session} />
        ))}
      </ul>
      {sessions.length > SESSIONS_SHOWN && (
        <button type="button" className="workplace-more" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Show fewer" : count(sessions.length - SESSIONS_SHOWN, "more session")}
        </button>
      )}
    </article>
  );
}

function SessionRow({ session }: { session: Presence }) {
  const { state, host, source, prompt, fileCount } = session;
  const files = session.files.slice(0, FILES_SHOWN);
  return (
    <li className="presence">
      <a href={href("sessions", session.sessionId)}>
        <span role="img" aria-label={STATE_LABELS[state]} title={STATE_LABELS[state]}>
          <StateGlyph state={state} size={14} />
        </span>
        <span className="truncate">
          <strong>{host}</strong> · {source}
        </span>
        <span>
          <Age since={session.lastSeen} /> ago
        </span>
      </a>
      {prompt && <p className="truncate">{prompt}</p>}
      {files.length > 0 && (
        <ul>
          {files.map((file) => (
            <FileLine key={file.path} file={file} />
          ))}
          {fileCount > files.length && <li>and {count(fileCount - files.length, "more file")}</li>}
        </ul>
      )}
    </li>
  );
}

function FileLine({ file: { path, access, collides } }: { file: Presence["files"][number] }) {
  const Icon = collides ? GitCompareArrows : access === "write" ? Pencil : Eye;
  const label = collides ? "Also written by another session" : access === "write" ? "Wrote" : "Read";
  const cut = path.lastIndexOf("/") + 1;
  return (
    <li className="file-in-hand" data-use={collides ? "collision" : access} title={`${label}: ${path}`}>
      <Icon role="img" aria-label={label} />
      <span className="truncate">{path.slice(0, cut)}</span>
      <span className="truncate">{path.slice(cut)}</span>
    </li>
  );
}

/** On a project's own card: the hosts that have a live session in it. */
export function HostsHere({ places }: { places: readonly Workplace[] }) {
  const hosts = new Set(places.flatMap((place) => place.sessions.filter(isLive).map(({ host }) => host)));
  if (hosts.size === 0) return null;
  return (
    <div className="hosts-here">
      <StateGlyph state="running" size={14} />
      <span className="truncate">Open on {[...hosts].sort().join(", ")}</span>
    </div>
  );
}
