import type { Body } from "../model/scene";
import type { Traffic } from "../traffic/survey";
import { toScreen } from "../view/camera";
import { placeCard } from "../view/card";
import { type Box, contains, type Point } from "../view/geometry";
import type { Rig } from "./Rig";

/** The body under the pointer or the keyboard's cursor, and where it is on screen. */
export interface Pointed extends Point {
  body: Body;
  /** The room kept for its tooltip. */
  card: Box;
}

/** Null if the body is out of the clear. */
export function describePointed(body: Body, { camera, clear }: Rig, { sites }: Traffic): Pointed | null {
  const at = toScreen(camera, body);
  if (!contains(clear, at.x, at.y)) return null;
  const site = sites.get(body);
  const neighbours = body.neighbours.map((other) => toScreen(camera, other));
  const workers = site ? site.sessions.length + site.errands.length + site.touches.length : 0;
  return { body, ...at, card: placeCard(at, neighbours, clear, workers) };
}
