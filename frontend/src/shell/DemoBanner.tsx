import { useDemoPresent, usePlayDemo, useRemoveDemo } from "../api/demo";
import { Button } from "../components/Button";

/** Stands over every panel while simulated sessions are among the real ones. */
export function DemoBanner() {
  const present = useDemoPresent();
  const [play, remove] = [usePlayDemo(), useRemoveDemo()];
  if (!present) return null;
  const busy = play.isPending || remove.isPending;
  return (
    <aside className="demo-banner" aria-label="Demo">
      <p>
        <strong>Demo</strong> {(remove.error ?? play.error)?.message ?? "The demo hosts are simulated."}
      </p>
      <Button variant="quiet" disabled={busy} onClick={() => play.mutate()}>
        Replay
      </Button>
      <Button variant="quiet" disabled={busy} onClick={() => remove.mutate()}>
        Remove
      </Button>
    </aside>
  );
}
