import "./status.css";
import { Check, X } from "lucide-react";
import { useGraph } from "../../api/graph";
import { useStatus } from "../../api/status";
import type { IndexStatus, Status } from "../../api/types";
import { Chip } from "../../components/Chip";
import { count, formatNumber } from "../../components/count";
import { Loaded } from "../../components/Loaded";
import { Meter } from "../../components/Meter";
import { Page, PageHeader } from "../../components/Page";
import { CONNECTION_LABELS, ConnectionMark } from "../../live/ConnectionMark";
import { useConnection } from "../../live/connection";
import type { Connection } from "../../live/stream";
import { SearchCard } from "./SearchCard";
import { Warnings } from "./Warnings";

const CONNECTION_DETAILS: Record<Connection, string> = {
  connecting: "Opening the live stream.",
  live: "Changes arrive as they happen.",
  polling: "The live stream is down, so changes arrive a little late.",
  offline: "The server is out of reach. This is the last that it said.",
};

export default function StatusPanel() {
  const status = useStatus();
  const graph = useGraph();
  const connection = useConnection();
  return (
    <Page narrow>
      <PageHeader
        title="Status"
        summary={graph.data && <span className="status-vault">{graph.data.vaultPath}</span>}
      />
      <Loaded query={status} what="the status">
        {({ index, services }) => (
          <>
            <div className="status-cards">
              <IndexCard index={index} />
              <section className="card">
                <h2 className="eyebrow">Connection</h2>
                <p className="status-figure">
                  {CONNECTION_LABELS[connection]}
                  <ConnectionMark connection={connection} />
                </p>
                <p>{CONNECTION_DETAILS[connection]}</p>
              </section>
              <SearchCard unembedded={index.pendingEmbeddings} />
              <ServicesCard services={services} />
            </div>
            <Loaded query={graph} what="the warnings">
              {(data) => <Warnings graph={data} />}
            </Loaded>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function IndexCard({ index }: { index: IndexStatus }) {
  const watching = index.watching === "events" ? "watching for edits" : "scanning for edits on a timer";
  return (
    <section className="card">
      <h2 className="eyebrow">Index</h2>
      <p className="status-figure">{count(index.notes, "note")}</p>
      {index.state === "idle" ? (
        <p>Up to date, and {watching}.</p>
      ) : (
        <>
          <p>
            Indexing: {formatNumber(index.done)} of {count(index.total, "file")} read.
          </p>
          <Meter label="Files read" tone="live" value={index.done} max={Math.max(1, index.total)} />
        </>
      )}
    </section>
  );
}

function ServicesCard({ services }: { services: Status["services"] }) {
  const down = services.filter(({ healthy }) => !healthy).length;
  return (
    <section className="card status-services">
      <h2 className="eyebrow">Services</h2>
      <p className="status-figure">{down === 0 ? "All running" : `${down} not running`}</p>
      <ul>
        {services.map(({ name, healthy, instances }) => (
          <li key={name}>
            <Chip tone={healthy ? "plain" : "danger"}>
              {healthy ? <Check className="status-healthy" /> : <X />}
              {name}
              {instances > 1 && ` × ${instances}`}
              {healthy ? <span className="visually-hidden"> is up</span> : " is down"}
            </Chip>
          </li>
        ))}
      </ul>
    </section>
  );
}
