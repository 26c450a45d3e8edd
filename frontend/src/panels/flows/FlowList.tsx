import { useFlows } from "../../api/flows";
import { Page, PageHeader } from "../../components/Page";
import { Empty } from "../../components/States";
import { href } from "../../routing";
import { SessionRows } from "./SessionRows";

export function FlowList() {
  return (
    <Page>
      <PageHeader title="Flows" summary="Each session as a timeline, the latest first" />
      <SessionRows query={useFlows()} panel="flows">
        <Empty title="No flows yet">
          <p>
            A session shows here from its first tool call. <a href={href("hosts")}>Join a machine</a>, and set
            an agent to work on it.
          </p>
        </Empty>
      </SessionRows>
    </Page>
  );
}
