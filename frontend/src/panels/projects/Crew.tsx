import type { Project } from "../../api/projects";
import type { Graph, GraphNode } from "../../api/types";
import { Chip } from "../../components/Chip";
import { count } from "../../components/count";
import { NodeGlyph } from "../../design/NodeGlyph";
import { useGroupColor } from "../../design/useGroupColor";
import { AgentFace } from "../../faces/FaceGlyph";
import { agentKey } from "../../faces/faces";
import { href, nodeHref } from "../../routing";
import { Ranking } from "../stats/Ranking";

const SKILLS = ["routine", "command"];

/** The agents that have worked in a project, and the subagents and skills that it has or has called on. */
export function Crew({ project, node, graph }: { project: Project; node: GraphNode; graph: Graph }) {
  const color = useGroupColor();
  const linked = new Set(graph.edges.flatMap((edge) => (edge.source === node.id ? edge.target : [])));
  const own = graph.nodes.filter((each) => linked.has(each.id));
  const unused = own.filter(
    ({ id, type }) => type === "agent" && !project.subagents.some(({ nodeId }) => nodeId === id),
  );
  const subagents = [
    ...project.subagents,
    ...unused.map(({ id, title }) => ({ type: title, nodeId: id, runs: 0 })),
  ];
  const skills = own.filter(({ type }) => SKILLS.includes(type));
  return (
    <>
      <Ranking
        empty="None has worked here."
        rows={project.agents.map(({ source, host, sessions }) => ({
          name: `${source} on ${host}`,
          weight: sessions,
          figure: count(sessions, "session"),
        }))}
      />
      {subagents.length > 0 && (
        <>
          <h3 className="eyebrow">Subagents</h3>
          <ul className="project-crew">
            {subagents.map((each) => (
              <li key={`${each.type} ${each.nodeId}`}>
                <Chip href={each.nodeId ? href("brain", each.nodeId) : undefined}>
                  <AgentFace agent={agentKey(each)} />
                  {each.type} <small>{each.runs ? count(each.runs, "run") : "not run"}</small>
                </Chip>
              </li>
            ))}
          </ul>
        </>
      )}
      {skills.length > 0 && (
        <>
          <h3 className="eyebrow">Skills and commands</h3>
          <ul className="project-crew">
            {skills.map((skill) => (
              <li key={skill.id}>
                <Chip href={nodeHref(skill)}>
                  <NodeGlyph type={skill.type} color={color(skill.group)} size={10} />
                  {skill.title}
                </Chip>
              </li>
            ))}
          </ul>
        </>
      )}
    </>
  );
}
