import { useFlows } from "../../api/flows";
import { Page, PageHeader } from "../../components/Page";
import { NoSessions } from "../agents/NoSessions";
import { SessionRows } from "./SessionRows";

export function FlowList() {
  return (
    <Page>
      <PageHeader title="Flows" summary="Each session as a timeline, the latest first" />
      <SessionRows query={useFlows()} panel="flows">
        <NoSessions title="No flows yet">
          each session on it is drawn here from its first tool call
        </NoSessions>
      </SessionRows>
    </Page>
  );
}
