import "./icons.css";
import { Search } from "lucide-react";
import { useMemo } from "react";
import { useBoard } from "../../api/agents";
import { useGraph } from "../../api/graph";
import { useIcons } from "../../api/icons";
import { Field } from "../../components/Field";
import { Loaded } from "../../components/Loaded";
import { Page, PageHeader } from "../../components/Page";
import { ShowMore } from "../../components/ShowMore";
import { Empty } from "../../components/States";
import { FaceGlyph } from "../../faces/FaceGlyph";
import { assignedFace, defaultFace } from "../../faces/faces";
import { href, setParams, useRoute } from "../../routing";
import { type CastMember, castOf } from "./cast";
import { FacePicker } from "./FacePicker";

type Assignments = Readonly<Record<string, string>>;

export default function IconsPanel() {
  const icons = useIcons();
  const { q = "" } = useRoute().params;
  return (
    <Page>
      <PageHeader title="Icons" summary="Give an agent a face, and know it wherever it works">
        <Field
          label="Find an agent"
          placeholder="Find an agent"
          hideLabel
          icon={Search}
          value={q}
          onChange={(event) => setParams({ q: event.target.value })}
        />
      </PageHeader>
      <Loaded query={icons} what="the faces">
        {({ assignments }) => <Cast assignments={assignments} />}
      </Loaded>
    </Page>
  );
}

function Cast({ assignments }: { assignments: Assignments }) {
  const { agent, q = "" } = useRoute().params;
  const graph = useGraph();
  const nodes = graph.data?.nodes;
  const sessions = useBoard().data?.sessions;
  const cast = useMemo(
    () => castOf(nodes ?? [], sessions ?? [], [...Object.keys(assignments), ...(agent ? [agent] : [])]),
    [nodes, sessions, assignments, agent],
  );
  const found = cast.filter(({ key, name }) =>
    `${name} ${key}`.toLowerCase().includes(q.trim().toLowerCase()),
  );
  const defined = found.filter((member) => member.node);
  const types = found.filter((member) => !member.node);
  const chosen = cast.find((member) => member.key === agent);
  return (
    <>
      {found.length === 0 && (
        <Empty title="No agent matches">
          <p>Try fewer letters. A new type of subagent is listed once it has run.</p>
        </Empty>
      )}
      {(defined.length > 0 || !q) && (
        <section className="cast" aria-label="Your agents">
          <h2 className="eyebrow">Your agents</h2>
          <Loaded query={graph} what="your agents">
            {() =>
              defined.length > 0 ? (
                <Members members={defined} assignments={assignments} />
              ) : (
                <p>
                  None yet. <a href={href("hosts")}>Join a machine</a>, and the agents that it defines will
                  show here.
                </p>
              )
            }
          </Loaded>
        </section>
      )}
      {types.length > 0 && (
        <section className="cast" aria-label="Built-in and other types">
          <h2 className="eyebrow">Built-in and other types</h2>
          <Members members={types} assignments={assignments} />
        </section>
      )}
      {chosen && (
        <FacePicker
          key={chosen.key}
          member={chosen}
          assigned={assignedFace(assignments, chosen.key)?.name ?? null}
          onClose={() => setParams({ agent: null })}
        />
      )}
    </>
  );
}

function Members({ members, assignments }: { members: CastMember[]; assignments: Assignments }) {
  return (
    <ShowMore items={members} step={120}>
      {(shown) => (
        <ul>
          {shown.map(({ key, name, about, node }) => {
            const face = assignedFace(assignments, key);
            return (
              <li key={key}>
                <button
                  type="button"
                  className="card cast-member"
                  aria-haspopup="dialog"
                  title={about ?? undefined}
                  onClick={() => setParams({ agent: key })}
                >
                  <span className="cast-portrait">
                    <FaceGlyph face={face ?? defaultFace(key)} size={56} />
                  </span>
                  <b className="truncate">{name}</b>
                  {node && <span className="truncate">{key}</span>}
                  <span>{face?.name ?? "default face"}</span>
                </button>
              </li>
            );
          })}
        </ul>
      )}
    </ShowMore>
  );
}
