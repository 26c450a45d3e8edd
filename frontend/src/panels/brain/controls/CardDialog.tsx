import "../../agents/agents.css";
import { useBoard } from "../../../api/agents";
import { Dialog } from "../../../components/Dialog";
import { href } from "../../../routing";
import { SessionCard } from "../../agents/SessionCard";

/** A session's card from the board, over the sky. It stays open when the session cools. */
export function CardDialog({ sessionId, onClose }: { sessionId: string; onClose(): void }) {
  const session = useBoard().data?.sessions.find((each) => each.sessionId === sessionId);
  return (
    <Dialog title="Session" onClose={onClose}>
      {session ? <SessionCard session={session} /> : <p>This session has left the board.</p>}
      <p className="brain-now-links">
        <a href={href("flows", sessionId)}>Open its flow</a>
        <a href={href("agents")}>See the whole board</a>
      </p>
    </Dialog>
  );
}
