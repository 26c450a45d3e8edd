import "./ask.css";
import { MessagesSquare, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { useTurns } from "../../api/ask";
import { ApiError } from "../../api/client";
import type { Turn } from "../../api/types";
import { IconButton } from "../../components/Button";
import { Loaded } from "../../components/Loaded";
import { PageHeader } from "../../components/Page";
import { Empty } from "../../components/States";
import { href, navigate, setParams } from "../../routing";
import { Beside } from "./Beside";
import { Composer } from "./Composer";
import { Conversations } from "./Conversations";
import { DeleteDialog } from "./DeleteDialog";
import { draftOf, NEW, setDraft } from "./drafts";
import { type Flight, send, takeBack, useFlight } from "./flights";
import { notesToLight, Thread } from "./Thread";
import { useAskRoute } from "./useAskRoute";
import { useFollowedEnd } from "./useFollowedEnd";

export default function AskPanel() {
  const route = useAskRoute();
  const { id, note } = route;
  const key = id ?? NEW;
  const query = useTurns(id);
  const gone = query.error instanceof ApiError && [400, 404, 422].includes(query.error.status);
  const turns = query.data ?? [];
  const flight = useFlight(key);
  const talking = id !== null || flight !== undefined;
  const { scroller, content, toEnd } = useFollowedEnd(talking ? key : null);
  const composer = useRef<HTMLTextAreaElement>(null);
  const [deleting, setDeleting] = useState(false);

  function ask(question: string): void {
    void send(key, question, turns.length);
    setParams({ turn: null });
    toEnd();
  }

  function edit(): void {
    takeBack(key);
    composer.current?.focus();
  }

  return (
    <div className="ask" data-reading={note ? "" : undefined} onClickCapture={route.keepOnLink}>
      <div className="ask-talk">
        <div ref={scroller} className="page">
          <div ref={content} className="page-content">
            <PageHeader title="Ask" summary={talking ? undefined : "Answers from your notes, with citations"}>
              {id !== null && (
                <>
                  <a className="button button-outline" href={href("ask")}>
                    <MessagesSquare />
                    Conversations
                  </a>
                  {!gone && (
                    <IconButton
                      icon={Trash2}
                      label="Delete this conversation"
                      onClick={() => setDeleting(true)}
                    />
                  )}
                </>
              )}
            </PageHeader>
            {!talking && <Conversations />}
            {gone && (
              <Empty title="No such conversation">
                <p>
                  It may have been deleted. <a href={href("ask")}>Start a new one</a>.
                </p>
              </Empty>
            )}
            {talking && !gone && (
              <Loaded query={query} what="the conversation">
                {() => <Thread turns={turns} flight={flight} onRetry={ask} onEdit={edit} />}
              </Loaded>
            )}
          </div>
        </div>
        {!gone && query.data && (
          <Composer
            ref={composer}
            draftKey={key}
            following={turns.length > 0}
            answering={flight?.error === null}
            onStop={edit}
            onSend={() => {
              const question = draftOf(key).trim();
              setDraft(key, "");
              ask(question);
            }}
          />
        )}
      </div>
      <Beside lit={litBy(turns, flight, route.turn)} note={note} anchor={route.anchor} onRead={route.read} />
      {deleting && id !== null && (
        <DeleteDialog
          id={id}
          title={turns[0]?.content ?? ""}
          onClose={() => setDeleting(false)}
          onDeleted={() => navigate(href("ask"), { replace: true })}
        />
      )}
    </div>
  );
}

/** The notes of the answer whose citation was opened, else of the latest. */
function litBy(turns: readonly Turn[], flight: Flight | undefined, turn: number | null): string[] {
  const opened = turn === null ? undefined : turns[turn]?.details;
  return notesToLight(opened ?? (flight ? flight.grounds : turns.at(-1)?.details));
}
