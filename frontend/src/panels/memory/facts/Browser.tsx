import { TriangleAlert } from "lucide-react";
import { type FactFilter, type MemoryOverview, useFacts, useMemoryOverview } from "../../../api/memory";
import { Button } from "../../../components/Button";
import { formatNumber } from "../../../components/count";
import { Loaded } from "../../../components/Loaded";
import { NextPage } from "../../../components/NextPage";
import { Empty } from "../../../components/States";
import { useSettled } from "../../../palette/useSettled";
import { href, navigate, type Route, useRoute } from "../../../routing";
import { AddFact } from "./AddFact";
import { FactRow } from "./FactRow";
import { Filters } from "./Filters";
import { AUTHORITIES, factsHref, STATES, topicHref, WIDER_STATES } from "./wording";

const TYPING_MS = 150;

function among<Key extends string>(names: Record<Key, string>, value = ""): Key | undefined {
  return Object.hasOwn(names, value) ? (value as Key) : undefined;
}

export function Browser() {
  const { params } = useRoute();
  const { topic, project, host, session } = params;
  const filter: FactFilter = {
    q: useSettled(params.q?.trim(), TYPING_MS) || undefined,
    state: among({ ...STATES, ...WIDER_STATES }, params.state),
    authority: among(AUTHORITIES, params.authority),
    pinned: params.pinned ? true : undefined,
    ...{ topic, project, host, session },
  };
  const query = useFacts(filter);
  const overview = useMemoryOverview().data;
  const filtered = Object.values(filter).some(Boolean);

  return (
    <div className="memo-browser">
      {overview && overview.topics.length > 0 && <Topics topics={overview.topics} params={params} />}
      <div className="memo-column" tabIndex={-1}>
        {overview?.problems.map(({ path, problem }) => (
          <p key={path} className="memory-warning">
            <TriangleAlert aria-label="Warning" />
            <span>
              {path.endsWith(".md") ? <a href={topicHref({ path })}>{path}</a> : path || "The memory folder"}:{" "}
              {problem}
            </span>
          </p>
        ))}
        <AddFact topic={topic ?? ""} project={project ?? ""} />
        <Filters filter={filter} overview={overview} />
        <Loaded query={query} what="the facts">
          {({ pages }) => {
            // A fact that changes between two pages' fetches may be on both.
            const facts = [
              ...new Map(pages.flatMap((page) => page.facts).map((each) => [each.id, each])).values(),
            ];
            if (facts.length === 0) return <NoFacts filtered={filtered} />;
            return (
              <>
                <ol className="card memos" aria-label="Facts" aria-busy={query.isPlaceholderData}>
                  {facts.map((fact) => (
                    <FactRow key={fact.id} fact={fact} />
                  ))}
                </ol>
                <NextPage query={query} />
              </>
            );
          }}
        </Loaded>
      </div>
    </div>
  );
}

function Topics({ topics, params }: { topics: MemoryOverview["topics"]; params: Route["params"] }) {
  const all = { topic: "", facts: topics.reduce((sum, { facts }) => sum + facts, 0) };
  return (
    <nav className="memo-topics" aria-label="Topics">
      {[all, ...topics].map(({ topic, facts }) => (
        <a
          key={topic}
          href={factsHref({ ...params, topic })}
          aria-current={topic === (params.topic ?? "") || undefined}
        >
          <span className="truncate">{topic || "All topics"}</span>
          <small>{formatNumber(facts)}</small>
        </a>
      ))}
    </nav>
  );
}

function NoFacts({ filtered }: { filtered: boolean }) {
  return filtered ? (
    <Empty title="No fact matches">
      <Button onClick={() => navigate(factsHref({}))}>Clear the filters</Button>
    </Empty>
  ) : (
    <Empty title="Nothing is remembered yet">
      <p>
        Write the first fact above. Agents add their own once you{" "}
        <a href={href("hosts")}>join their machine</a> and register MCP there. Each topic is a markdown file
        that you can also edit.
      </p>
    </Empty>
  );
}
