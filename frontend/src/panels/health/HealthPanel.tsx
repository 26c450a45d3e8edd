import "./health.css";
import { type LintPage, useLintSummary } from "../../api/lint";
import { Loaded } from "../../components/Loaded";
import { Page, PageHeader } from "../../components/Page";
import { Empty } from "../../components/States";
import { useRoute } from "../../routing";
import { AllClear } from "./AllClear";
import { Findings } from "./Findings";
import { Rules } from "./Rules";
import { summaryOf } from "./wording";

/** `#/health/<rule>` */
export default function HealthPanel() {
  const summary = useLintSummary();
  return (
    <Page narrow>
      <PageHeader
        title="Health"
        summary={summary.data ? summaryOf(summary.data) : "What is wrong with your notes"}
      />
      <Loaded query={summary} what="the vault’s health">
        {(report) => <Report report={report} />}
      </Loaded>
    </Page>
  );
}

function Report({ report }: { report: LintPage }) {
  const { target } = useRoute();
  if (report.notes === 0 && report.total === 0) {
    return (
      <Empty title="No notes to check">
        <p>Add markdown files to the vault. Their links, properties and names are checked as you write.</p>
      </Empty>
    );
  }
  const chosen = report.rules.find(({ id }) => id === target) ?? report.rules.find(({ count }) => count > 0);
  if (report.total === 0 || !chosen) return <AllClear report={report} />;
  return (
    <div className="health">
      <Rules rules={report.rules} chosen={chosen} />
      <Findings key={chosen.id} rule={chosen} indexes={report.indexes} />
    </div>
  );
}
