import "./flows.css";
import { useRoute } from "../../routing";
import { FlowList } from "./FlowList";
import { FlowPage } from "./FlowPage";

export default function FlowsPanel() {
  const { target } = useRoute();
  return target ? <FlowPage key={target} sessionId={target} /> : <FlowList />;
}
