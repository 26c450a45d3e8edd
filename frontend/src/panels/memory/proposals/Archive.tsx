import { useFacts } from "../../../api/memory";
import { Loaded } from "../../../components/Loaded";
import { NextPage } from "../../../components/NextPage";
import { Empty } from "../../../components/States";
import { FactRow } from "../facts/FactRow";

const RULE =
  "An agent's fact comes here once agents have consulted its project's memory on 60 days without using it. " +
  "Pin or promote a fact to keep it.";

export function Archive() {
  const query = useFacts({ state: "archived" });
  return (
    <Loaded query={query} what="the archive">
      {({ pages }) => {
        const facts = pages.flatMap((page) => page.facts);
        return facts.length === 0 ? (
          <Empty title="The archive is empty">
            <p>{RULE}</p>
          </Empty>
        ) : (
          <>
            <p className="memory-hint">{RULE}</p>
            <ol className="card" aria-label="Archive">
              {facts.map((fact) => (
                <FactRow key={fact.id} fact={fact} />
              ))}
            </ol>
            <NextPage query={query} />
          </>
        );
      }}
    </Loaded>
  );
}
