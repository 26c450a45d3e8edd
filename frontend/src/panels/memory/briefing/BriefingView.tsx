import "./briefing.css";
import { useBriefedProjects, useBriefing } from "../../../api/briefing";
import { Command } from "../../../components/Command";
import { formatNumber } from "../../../components/count";
import { Select } from "../../../components/Field";
import { Loaded } from "../../../components/Loaded";
import { Empty } from "../../../components/States";
import { setParams, useRoute } from "../../../routing";

export default function BriefingView() {
  const wanted = useRoute().params.project;
  return (
    <Loaded query={useBriefedProjects()} what="the projects">
      {({ projects }) => {
        const project = wanted ?? projects[0]?.key;
        if (project === undefined)
          return (
            <Empty title="No projects yet">
              <p>
                Start an agent on a host that has joined, or give a note a <code>repo:</code> or{" "}
                <code>dir:</code> property.
              </p>
            </Empty>
          );
        return (
          <div className="briefing">
            <header>
              <p>What a session that started now would be told.</p>
              <Select
                label="Project"
                value={project}
                onChange={(event) => setParams({ project: event.target.value })}
              >
                {!projects.some(({ key }) => key === project) && <option>{project}</option>}
                {projects.map(({ key, name }) => (
                  <option key={key} value={key}>
                    {name}
                  </option>
                ))}
              </Select>
            </header>
            <Preview project={project} />
            <footer>
              <p>A host's agents are briefed once you run this there.</p>
              <Command>python3 ~/.armillary/companion.pyz config --briefing on</Command>
            </footer>
          </div>
        );
      }}
    </Loaded>
  );
}

function roleOf(line: string, isFence: boolean): string | undefined {
  if (isFence) return "briefing-fence";
  if (line.startsWith("## ")) return "briefing-heading";
  return line.startsWith(">") ? "briefing-quote" : undefined;
}

function Preview({ project }: { project: string }) {
  return (
    <Loaded query={useBriefing(project)} what="the briefing">
      {({ context }) =>
        context ? (
          <figure className="card">
            <pre>
              {context.split("\n").map((line, at, lines) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: a line is known only by its place
                <span key={at} className={roleOf(line, at < 2 || at === lines.length - 1)}>
                  {`${line}\n`}
                </span>
              ))}
            </pre>
            <figcaption className="eyebrow">
              Word for word · {formatNumber(new TextEncoder().encode(context).length)} bytes
            </figcaption>
          </figure>
        ) : (
          <Empty title="Nothing to tell">
            <p>
              It has no public note, no pinned fact and no recent work. Pin a fact that every session should
              know.
            </p>
          </Empty>
        )
      }
    </Loaded>
  );
}
