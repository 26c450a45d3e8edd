import "./brain.css";
import { useGraph } from "../../api/graph";
import { useStatus } from "../../api/status";
import { Empty, ErrorState, Loading } from "../../components/States";
import { Chart } from "./Chart";

export default function BrainPanel() {
  const graph = useGraph();
  const indexing = useStatus().data?.index.state === "indexing";

  if (!graph.data) {
    if (graph.error)
      return <ErrorState title="The graph did not load" error={graph.error} onRetry={graph.refetch} />;
    return <Loading label="Charting the vault…" />;
  }
  if (graph.data.nodes.length > 0) return <Chart graph={graph.data} />;
  if (indexing) return <Loading label="Reading your notes…" />;
  return (
    <Empty title="An empty sky">
      <p>
        Save a markdown file in <code>{graph.data.vaultPath}</code> and it appears here at once. Join two
        notes with a <code>[[wikilink]]</code> to draw a line between them.
      </p>
    </Empty>
  );
}
