import "./agents.css";
import { useBoard } from "../../api/agents";
import type { Session } from "../../api/types";
import { Button } from "../../components/Button";
import { count } from "../../components/count";
import { Loaded } from "../../components/Loaded";
import { Page, PageHeader } from "../../components/Page";
import { Segmented } from "../../components/Segmented";
import { ShowMore } from "../../components/ShowMore";
import { Empty } from "../../components/States";
import { href, navigate, setParams, useRoute } from "../../routing";
import { BoardFilters } from "./BoardFilters";
import { arrange, type Filters, inScope, isSystem, readFilters } from "./board";
import { NoSessions } from "./NoSessions";
import { SessionCard } from "./SessionCard";

export default function AgentsPanel() {
  const board = useBoard();
  const filters = readFilters(useRoute().params);
  const sessions = board.data?.sessions ?? [];
  const system = sessions.filter(isSystem);
  const ofKind = filters.system ? system : sessions.filter((session) => !isSystem(session));
  const hosts = new Set(ofKind.map((session) => session.host)).size;
  return (
    <Page>
      <PageHeader
        title="Agents"
        summary={
          hosts > 0
            ? `${count(ofKind.length, "session")} on ${count(hosts, "host")}`
            : "What every agent is doing now"
        }
      >
        {(system.length > 0 || filters.system) && (
          <Segmented
            label="Kind of session"
            value={filters.system ? "system" : "work"}
            options={[
              { value: "work", label: "Work" },
              { value: "system", label: `System · ${system.length}` },
            ]}
            onChange={(kind) => setParams({ kind: kind === "system" ? kind : null })}
          />
        )}
      </PageHeader>
      <Loaded query={board} what="the sessions">
        {() =>
          ofKind.length > 0 ? (
            <Sessions sessions={ofKind} filters={filters} />
          ) : (
            <NoneOfKind anyAtAll={sessions.length > 0} system={filters.system} />
          )
        }
      </Loaded>
    </Page>
  );
}

function NoneOfKind({ anyAtAll, system }: { anyAtAll: boolean; system: boolean }) {
  if (!anyAtAll && !system)
    return <NoSessions title="No agent has reported yet">every agent on it shows up here</NoSessions>;
  return (
    <Empty title={system ? "No system sessions" : "No work yet"}>
      <p>System holds the sessions that ended without a prompt or a tool call. All others show under Work.</p>
    </Empty>
  );
}

function Sessions({ sessions, filters }: { sessions: Session[]; filters: Filters }) {
  const matching = arrange(inScope(sessions, filters), filters.states);
  const unfiltered = href("agents", null, { kind: filters.system ? "system" : null });
  return (
    <>
      <BoardFilters sessions={sessions} filters={filters} />
      {matching.length === 0 ? (
        <Empty title="No session matches">
          <Button onClick={() => navigate(unfiltered, { replace: true })}>Clear the filters</Button>
        </Empty>
      ) : (
        <ShowMore items={matching} step={120}>
          {(shown) => (
            <div className="sessions">
              {shown.map((session) => (
                <SessionCard key={session.sessionId} session={session} />
              ))}
            </div>
          )}
        </ShowMore>
      )}
    </>
  );
}
