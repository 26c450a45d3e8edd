import "./projects.css";
import { lazy, Suspense, useMemo } from "react";
import { useGraph } from "../../api/graph";
import type { GraphNode, Workplace } from "../../api/types";
import { useWorkplaces } from "../../api/workplaces";
import { Chip } from "../../components/Chip";
import { count } from "../../components/count";
import { Loaded } from "../../components/Loaded";
import { Page, PageHeader } from "../../components/Page";
import { ShowMore } from "../../components/ShowMore";
import { Empty, Loading } from "../../components/States";
import { href, useRoute } from "../../routing";
import { type Column, projectColumns } from "./columns";
import { Phase } from "./Phase";
import { HostsHere, Workplaces } from "./Workplaces";

const TAGS_SHOWN = 4;

const ProjectPage = lazy(() => import("./ProjectPage"));

export default function ProjectsPanel() {
  const { target } = useRoute();
  if (!target) return <Board />;
  return (
    <Suspense fallback={<Loading label="Loading the project…" />}>
      <ProjectPage id={target} />
    </Suspense>
  );
}

function Board() {
  const graph = useGraph();
  const nodes = graph.data?.nodes;
  const places = useWorkplaces().data?.places ?? [];
  const columns = useMemo(() => projectColumns(nodes ?? []), [nodes]);
  const total = columns.reduce((sum, column) => sum + column.projects.length, 0);
  return (
    <Page>
      <PageHeader title="Projects" summary={total > 0 && `${count(total, "project")}, by status`} />
      {nodes && places.length > 0 && <Workplaces places={places} nodes={nodes} />}
      <Loaded query={graph} what="the projects">
        {() =>
          total === 0 ? (
            <Empty title="No projects yet">
              <p>
                Put a note in <code>projects/</code>, or give it <code>type: project</code> in its
                frontmatter. Its <code>status</code>, such as <code>active</code> or <code>done</code>, picks
                the column.
              </p>
            </Empty>
          ) : (
            <div className="project-board">
              {columns.map((column) => (
                <StatusColumn key={column.status} column={column} places={places} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function StatusColumn({ column, places }: { column: Column; places: Workplace[] }) {
  const { status, stage, projects } = column;
  const name = status || "no status";
  return (
    <section className="project-column" aria-label={name}>
      <h2 className="eyebrow">
        <Phase stage={stage} />
        <span className="truncate">{name}</span>
        <span>{projects.length}</span>
      </h2>
      <ShowMore items={projects} step={40}>
        {(shown) => (
          <ul>
            {shown.map((project) => (
              <li key={project.id}>
                <ProjectCard
                  project={project}
                  places={places.filter(({ nodeId }) => nodeId === project.id)}
                />
              </li>
            ))}
          </ul>
        )}
      </ShowMore>
    </section>
  );
}

function ProjectCard({ project, places }: { project: GraphNode; places: Workplace[] }) {
  const { title, description, tags, degree, updated } = project;
  return (
    <a className="card project" href={href("projects", project.id)}>
      <h3>{title}</h3>
      {description && <p>{description}</p>}
      {tags.length > 0 && (
        <div className="project-tags">
          {tags.slice(0, TAGS_SHOWN).map((tag) => (
            <Chip key={tag}>#{tag}</Chip>
          ))}
          {tags.length > TAGS_SHOWN && <Chip>+{tags.length - TAGS_SHOWN}</Chip>}
        </div>
      )}
      <HostsHere places={places} />
      <footer>
        <span>{count(degree, "link")}</span>
        {updated && (
          <span className="truncate">Updated {updated.replace(/^(\d{4}-\d\d-\d\d)[T ].*/, "$1")}</span>
        )}
      </footer>
    </a>
  );
}
