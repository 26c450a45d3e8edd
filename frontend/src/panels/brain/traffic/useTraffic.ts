import { useEffect, useMemo, useState } from "react";
import { serverNow } from "../../../time/clock";
import { reachOf } from "../paint/sites";
import { useStillness } from "../sky/motion";
import type { Sky } from "../sky/Sky";
import { Bursts } from "./Bursts";
import { nextCooling } from "./heat";
import { isBlocked, survey, type Traffic, type Visible } from "./survey";
import { MAX_SITES, TrafficOverlay } from "./TrafficOverlay";
import { useMoment } from "./useMoment";

/** Many sessions cooling one after another are surveyed no more often than this. */
const SWEEP_MS = 500;

/** Keeps the sky's live marks equal to the moment. Its caller renders on every event, so keep that small. */
export function useTraffic(sky: Sky | null, { scene, shown, lit }: Visible) {
  const { moment, error } = useMoment();
  const still = useStillness();
  const [{ overlay, bursts }] = useState(() => ({ overlay: new TrafficOverlay(), bursts: new Bursts() }));
  const [sweeps, setSweeps] = useState(0);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a sweep means that the clock has moved on
  const { traffic, coolsAt } = useMemo(() => {
    const { sessions = [], touches = [], at = null } = moment ?? {};
    const now = at ?? serverNow();
    const coolsAt = at === null ? nextCooling(sessions, now, touches) : null;
    return { traffic: survey(sessions, { scene, shown, lit }, now, touches), coolsAt };
  }, [moment, scene, shown, lit, sweeps]);

  useEffect(() => {
    if (coolsAt === null) return;
    // Capped, because the server's time may be corrected meanwhile.
    const wait = Math.min(20_000, Math.max(SWEEP_MS, coolsAt - serverNow()));
    const timer = setTimeout(() => setSweeps(sweeps + 1), wait);
    return () => clearTimeout(timer);
  }, [coolsAt, sweeps]);

  useEffect(() => {
    if (!sky) return;
    sky.traffic.set(traffic);
    sky.setBeacons(beaconsOf(traffic));
    overlay.show(traffic, !still);
    if (moment) overlay.ripple(bursts.next(moment.sessions, moment.at ?? serverNow()), performance.now());
    if (!overlay.empty) sky.addOverlay(overlay);
  }, [sky, traffic, still, moment, overlay, bursts]);

  return { traffic, loading: !moment && !error, error };
}

/** A note that has cooled keeps its ring but gives up its bold name, or a busy fleet would bury the sky in them. */
function beaconsOf({ sites }: Traffic) {
  return new Map(
    [...sites.values()]
      .slice(0, MAX_SITES)
      .filter(({ sessions, errands, heat }) => sessions.length + errands.length > 0 || heat === "hot")
      .map((site) => [site.body, { reach: reachOf(site), blocked: isBlocked(site) }]),
  );
}
