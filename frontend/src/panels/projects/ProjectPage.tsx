import "../crons/crons.css";
import "../flows/flows.css";
import "../stats/stats.css";
import "./page.css";
import { useJobs } from "../../api/crons";
import { useGraph } from "../../api/graph";
import { type Project, useProject, useProjectSessions } from "../../api/projects";
import type { Graph, GraphNode } from "../../api/types";
import { Age } from "../../components/Age";
import { BackLink } from "../../components/BackLink";
import { formatCompact, formatNumber } from "../../components/count";
import { Loaded } from "../../components/Loaded";
import { Page, PageHeader } from "../../components/Page";
import { Segmented } from "../../components/Segmented";
import { Empty } from "../../components/States";
import { href, nodeHref, setParams, useRoute } from "../../routing";
import { JobRows } from "../crons/JobRows";
import { SessionRows } from "../flows/SessionRows";
import { Block } from "../stats/Block";
import { costOf, tokensOf } from "../stats/figures";
import { Ranking } from "../stats/Ranking";
import { Crew } from "./Crew";
import { HotFiles } from "./HotFiles";

const PERIODS = [
  { value: "7", label: "7 days" },
  { value: "30", label: "30 days" },
  { value: "0", label: "All time" },
];

/** `#/projects/<node id>` */
export default function ProjectPage({ id }: { id: string }) {
  return (
    <Page>
      <BackLink href={href("projects")}>All projects</BackLink>
      <Loaded query={useGraph()} what="the project">
        {(graph) => {
          const node = graph.nodes.find((each) => each.id === id || each.path === id);
          if (node) return <Dossier key={node.id} node={node} graph={graph} />;
          return (
            <Empty title="No such project">
              <p>
                Nothing is called “{id}” now. Its note may have been renamed:{" "}
                <a href={href("projects")}>find it on the board</a>.
              </p>
            </Empty>
          );
        }}
      </Loaded>
    </Page>
  );
}

function Dossier({ node, graph }: { node: GraphNode; graph: Graph }) {
  const asked = useRoute().params.days;
  const days = PERIODS.find(({ value }) => value === asked)?.value ?? "0";
  const query = useProject(node.id, Number(days));
  const sessions = useProjectSessions(node.id, Number(days));
  return (
    <>
      <PageHeader title={node.title} summary={node.description}>
        <a className="button button-outline" href={nodeHref(node)}>
          {node.path ? "Open the note" : "Show on the graph"}
        </a>
        <Segmented
          label="Period"
          value={days}
          options={PERIODS}
          onChange={(value) => setParams({ days: value === "0" ? null : value })}
        />
      </PageHeader>
      <Loaded query={query} what="the project">
        {(project) => (
          <div className="stats project-page">
            <Tiles project={project} />
            <Block title="Hot files" span={4}>
              <HotFiles project={project} />
            </Block>
            <div className="project-side">
              <Block title="Agents" span={2}>
                <Crew project={project} node={node} graph={graph} />
              </Block>
              <Block title="Cost by model" span={2}>
                <Ranking
                  empty="No tokens. They come from the transcripts of joined hosts."
                  rows={project.byModel.map((row) => ({
                    name: row.model,
                    weight: row.costUsd ?? 0,
                    figure: costOf(row),
                    aside: `${formatCompact(tokensOf(row))} tokens`,
                  }))}
                />
              </Block>
            </div>
            <Crons ids={project.crons} />
            <section className="project-part" aria-label="Its sessions">
              <h2 className="eyebrow">Sessions</h2>
              <SessionRows query={sessions} panel="sessions">
                <p>
                  {days === "0" ? "No agent has worked here yet." : "No agent has worked here in these days."}{" "}
                  {project.places.length === 0 && (
                    <>
                      Sessions are found by the <code>repo</code> or <code>dir</code> in the note’s
                      frontmatter.
                    </>
                  )}
                </p>
              </SessionRows>
            </section>
          </div>
        )}
      </Loaded>
    </>
  );
}

function Tiles({ project: { sessions, toolCalls, spend, lastAt, places } }: { project: Project }) {
  const tiles = {
    Sessions: formatNumber(sessions),
    "Tool calls": formatNumber(toolCalls),
    Cost: tokensOf(spend) > 0 ? costOf(spend) : "—",
    Tokens: formatCompact(tokensOf(spend)),
    "Last worked": lastAt ? (
      <>
        <Age since={lastAt} /> ago
      </>
    ) : (
      "—"
    ),
  };
  return (
    <div className="card project-tiles">
      <dl className="stats-tiles">
        {Object.entries(tiles).map(([name, figure]) => (
          <div key={name}>
            <dt className="eyebrow">{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      {places.length > 0 && <p>{places.join(" · ")}</p>}
    </div>
  );
}

function Crons({ ids }: { ids: readonly string[] }) {
  return (
    <section className="project-part" aria-label="Crons">
      <h2 className="eyebrow">Crons</h2>
      <Loaded query={useJobs()} what="the jobs">
        {({ jobs }) => {
          const its = jobs.filter((job) => ids.includes(job.id));
          if (its.length > 0) return <JobRows jobs={its} />;
          return (
            <p>
              No job runs here. <a href={href("crons")}>Schedule one in Crons</a>
            </p>
          );
        }}
      </Loaded>
    </section>
  );
}
