import "./crons.css";
import "./runs.css";
import "./week.css";
import { useJobs } from "../../api/crons";
import { BackLink } from "../../components/BackLink";
import { Loaded } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { href, useRoute } from "../../routing";
import { JobForm } from "./JobForm";
import { JobPage } from "./JobPage";
import { Overview } from "./Overview";

export default function CronsPanel() {
  const { target, params } = useRoute();
  const query = useJobs();
  const creating = !target && params.view === "new";
  return (
    <Page key={`${target} ${params.view}`}>
      {(target || creating) && <BackLink href={href("crons")}>All jobs</BackLink>}
      <Loaded query={query} what="the jobs">
        {(list) => {
          if (!target) return creating ? <JobForm list={list} /> : <Overview jobs={list.jobs} />;
          const job = list.jobs.find((each) => each.id === target);
          return job && params.view === "edit" ? (
            <JobForm job={job} list={list} />
          ) : (
            <JobPage id={target} job={job} />
          );
        }}
      </Loaded>
    </Page>
  );
}
