import "../flows/flows.css";
import { useRoute } from "../../routing";
import { SessionList } from "./SessionList";
import { SessionPage } from "./SessionPage";

export default function SessionsPanel() {
  const { target } = useRoute();
  return target ? <SessionPage key={target} sessionId={target} /> : <SessionList />;
}
