import "../../sharing/sharing.css";
import "./shares.css";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useShares } from "../../api/shares";
import { Button } from "../../components/Button";
import { Loaded } from "../../components/Loaded";
import { NextPage } from "../../components/NextPage";
import { Page, PageHeader } from "../../components/Page";
import { Empty } from "../../components/States";
import { NewShare } from "./NewShare";
import { ShareCard } from "./ShareCard";

export default function SharesPanel() {
  const query = useShares();
  const [making, setMaking] = useState(false);
  return (
    <Page narrow>
      <PageHeader title="Shares" summary="Read-only links to your notes">
        <Button variant="primary" icon={Plus} onClick={() => setMaking(true)}>
          New link
        </Button>
      </PageHeader>
      <Loaded query={query} what="the shares">
        {({ pages }) =>
          pages[0]?.shares.length ? (
            <div className="shares">
              {pages.flatMap((page) =>
                page.shares.map((share) => <ShareCard key={share.id} share={share} />),
              )}
            </div>
          ) : (
            <Empty title="Nothing is shared">
              <p>
                Choose New link here, or Share above any note. You see exactly what a guest would before the
                link is made, and you can revoke it at any time.
              </p>
            </Empty>
          )
        }
      </Loaded>
      <NextPage query={query} />
      {making && <NewShare onClose={() => setMaking(false)} />}
    </Page>
  );
}
