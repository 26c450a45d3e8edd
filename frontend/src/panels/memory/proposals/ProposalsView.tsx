import "./proposals.css";
import { Segmented } from "../../../components/Segmented";
import { href, navigate, useRoute } from "../../../routing";
import { Archive } from "./Archive";
import { History } from "./History";
import { OpenProposals } from "./OpenProposals";

const VIEWS = [
  { value: "", label: "To settle", View: OpenProposals },
  { value: "history", label: "History", View: History },
  { value: "archive", label: "Archive", View: Archive },
] as const;

export default function ProposalsView() {
  const wanted = useRoute().target?.split("/")[1];
  const { value, View } = VIEWS.find((view) => view.value === wanted) ?? VIEWS[0];
  return (
    <div className="proposals">
      <Segmented
        label="Upkeep"
        value={value}
        options={VIEWS}
        onChange={(next) => navigate(href("memory", next ? `proposals/${next}` : "proposals"))}
      />
      <View />
    </div>
  );
}
