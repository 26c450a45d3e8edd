import { Empty } from "../../../components/States";

export default function FactsView() {
  return (
    <Empty title="Facts are on the graph">
      <p>Each topic is a note on the Memory ring.</p>
    </Empty>
  );
}
