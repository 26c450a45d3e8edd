import { useStatus } from "../api/status";
import { formatNumber } from "../components/count";
import { Meter } from "../components/Meter";
import { ConnectionMark } from "../live/ConnectionMark";
import { useConnection } from "../live/connection";

/** Floats over any panel while what it shows is behind: the server is out of reach, or is still indexing. */
export function Notice() {
  const connection = useConnection();
  const index = useStatus().data?.index;
  return (
    <div role="status">
      {connection === "offline" ? (
        <p className="notice">
          <ConnectionMark connection="offline" />
          The server is out of reach. Retrying…
        </p>
      ) : (
        index?.state === "indexing" && (
          <p className="notice">
            Indexing
            {index.total > 0 && (
              <span className="notice-progress" aria-live="off">
                <Meter label="Files read" tone="live" value={index.done} max={index.total} />
                {formatNumber(index.done)} of {formatNumber(index.total)}
              </span>
            )}
          </p>
        )
      )}
    </div>
  );
}
