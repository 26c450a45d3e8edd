import { useChallenges } from "../../../api/memory";
import { Loaded } from "../../../components/Loaded";
import { NextPage } from "../../../components/NextPage";
import { Empty } from "../../../components/States";
import { ChallengeCard } from "./ChallengeCard";

export default function ChallengesView() {
  const query = useChallenges();
  return (
    <div className="memo-column" tabIndex={-1}>
      <Loaded query={query} what="the challenges">
        {({ pages }) => {
          const open = pages.flatMap((page) => page.challenges);
          if (open.length === 0)
            return (
              <Empty title="Nothing is in dispute">
                <p>
                  No agent can overwrite a fact of yours. When one disagrees, both versions wait here for you.
                </p>
              </Empty>
            );
          return (
            <>
              <p className="memory-hint">Until you choose, agents are told only what stands.</p>
              <ol className="challenges" aria-label="Challenges">
                {open.map((each) => (
                  <ChallengeCard key={each.challenge.id} {...each} />
                ))}
              </ol>
              <NextPage query={query} />
            </>
          );
        }}
      </Loaded>
    </div>
  );
}
