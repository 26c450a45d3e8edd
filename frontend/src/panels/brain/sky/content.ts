import type { Band } from "../model/bands";
import type { Colouring } from "../model/colouring";
import type { Body, Scene } from "../model/scene";
import type { Walk } from "../model/walk";
import type { Look } from "../paint/look";
import type { Globe } from "../space/Globe";

export type LayoutName = "rings" | "force" | "3d";

/** What the 3D layout needs. Its code is loaded on demand, so it is handed in. */
export interface Space {
  globe: Globe;
  regions: readonly Band[];
}

/** What the panel asks the sky to show. */
export interface Content {
  scene: Scene;
  layout: LayoutName;
  /** Given when, and only when, the layout is 3D. */
  space?: Space | null;
  /** Multiplies every distance between bodies. */
  spacing?: number;
  look: Look;
  /** Without it, each body has its group's colour. */
  colouring?: Colouring | null;
  shown: ReadonlySet<Body>;
  lit: ReadonlySet<Body> | null;
  walk?: Walk | null;
  selected: Body | null;
  onChoose(body: Body | null): void;
}
