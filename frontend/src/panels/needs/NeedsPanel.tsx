import "./panel.css";
import { useNeeds } from "../../api/needs";
import { count } from "../../components/count";
import { Loaded } from "../../components/Loaded";
import { Page, PageHeader } from "../../components/Page";
import { Segmented } from "../../components/Segmented";
import { NeedRows } from "../../needs/NeedRows";
import { setParams, useRoute } from "../../routing";
import { ApprovalPage } from "./ApprovalPage";
import { Decisions } from "./Decisions";
import { NotificationSettings } from "./NotificationSettings";

const VIEWS = [
  { value: "now", label: "Now" },
  { value: "decisions", label: "Decisions" },
  { value: "notifications", label: "Notifications" },
] as const;

export default function NeedsPanel() {
  const { target, params } = useRoute();
  const needs = useNeeds();
  if (target) return <ApprovalPage key={target} id={Number(target)} />;
  const view = VIEWS.find(({ value }) => value === params.view)?.value ?? "now";
  const total = needs.data?.total ?? 0;
  return (
    <Page narrow>
      <PageHeader
        title="Needs me"
        summary={total > 0 ? `${count(total, "thing")} waiting for you` : "What waits for you, on every host"}
      >
        <Segmented
          label="View"
          value={view}
          options={VIEWS}
          onChange={(chosen) => setParams({ view: chosen === "now" ? null : chosen })}
        />
      </PageHeader>
      {view === "now" && (
        <Loaded query={needs} what="what needs you">
          {(list) => <NeedRows list={list} />}
        </Loaded>
      )}
      {view === "decisions" && <Decisions />}
      {view === "notifications" && <NotificationSettings />}
    </Page>
  );
}
