import "./facts.css";
import { useRoute } from "../../../routing";
import { Browser } from "./Browser";
import { CorrectDialog } from "./CorrectDialog";
import { FactPage } from "./FactPage";

export default function FactsView() {
  const id = useRoute().target?.split("/").slice(1).join("/");
  return (
    <>
      {id ? <FactPage key={id} id={id} /> : <Browser />}
      <CorrectDialog />
    </>
  );
}
