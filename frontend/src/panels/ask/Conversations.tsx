import { Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { useConversations } from "../../api/ask";
import type { ConversationHead } from "../../api/types";
import { Age } from "../../components/Age";
import { IconButton } from "../../components/Button";
import { count } from "../../components/count";
import { Loaded } from "../../components/Loaded";
import { NextPage } from "../../components/NextPage";
import { Empty } from "../../components/States";
import { href } from "../../routing";
import { DeleteDialog } from "./DeleteDialog";

export function Conversations() {
  const query = useConversations();
  const [deleting, setDeleting] = useState<ConversationHead | null>(null);
  const frame = useRef<HTMLElement>(null);
  // One that is continued moves from one page to the first between two fetches.
  const heads = new Map(
    query.data?.pages.flatMap((page) => page.conversations.map((head) => [head.id, head])),
  );

  return (
    <section ref={frame} className="conversations" aria-label="Conversations" tabIndex={-1}>
      <Loaded query={query} what="the conversations">
        {() =>
          heads.size === 0 ? (
            <Empty title="Nothing asked yet">
              <p>Ask below what you decided, learned or left unfinished. Conversations are kept here.</p>
            </Empty>
          ) : (
            <>
              <h2 className="eyebrow">Conversations</h2>
              <ul>
                {[...heads.values()].map((head) => (
                  <li key={head.id}>
                    <a href={href("ask", head.id)}>
                      <strong className="truncate">{head.title}</strong>
                      <small className="truncate">
                        <Age since={head.updatedAt} /> ago ·{" "}
                        {count(Math.ceil(head.turnCount / 2), "question")} ·{" "}
                        {head.provider === "none" ? "passages" : (head.model ?? head.provider)}
                      </small>
                    </a>
                    <IconButton
                      icon={Trash2}
                      label={`Delete “${head.title}”`}
                      onClick={() => setDeleting(head)}
                    />
                  </li>
                ))}
              </ul>
            </>
          )
        }
      </Loaded>
      <NextPage query={query} />
      {deleting && (
        <DeleteDialog
          id={deleting.id}
          title={deleting.title}
          onClose={() => setDeleting(null)}
          onDeleted={() => frame.current?.focus()}
        />
      )}
    </section>
  );
}
