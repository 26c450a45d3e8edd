import type { Scene } from "../model/scene";
import { type Camera, panBy } from "../view/camera";
import { type Box, boundsOf, boxAround, grow } from "../view/geometry";
import { drawBodies } from "./bodies";
import { drawDial } from "./dial";
import { blankPen, type Frame, type Pen, type Subject, type Viewport } from "./frame";
import { drawLinks } from "./links";

/** Up to this many bodies and links, drawing them all each frame is cheap enough. */
const LIGHT = 900;
/** More links than this are left out while the whole sky moves. */
export const LINKS_IN_MOTION = 2500;
const OVERSCAN = 280;
/** How far a picture may be stretched during a zoom before it is drawn again. */
const STRETCH = 2;

export const isLight = ({ bodies, links }: Scene) => bodies.length + links.length <= LIGHT;

interface Exposure extends Viewport {
  subject: Subject;
  /** In world units, everything that there is to draw. */
  extent: Box;
}

/**
 * The dial, links and bodies as one picture, somewhat larger than the screen. A pan copies it and a zoom
 * stretches it, so their cost does not grow with the vault.
 */
export class Plate {
  private readonly canvas = document.createElement("canvas");
  private exposure: Exposure | null = null;

  /** Returns false if what it drew is a stretched stand-in, to be replaced once the camera rests. */
  draw(pen: Pen, frame: Frame): boolean {
    const { subject, camera, pixelRatio } = frame;
    const light = isLight(subject.scene);
    if (subject.moving === "all" && frame.veil === 0) {
      drawSky(pen, subject, frame);
      return true;
    }

    const exposure =
      this.exposure && serves(this.exposure, frame, light) ? this.exposure : this.expose(frame, light);
    const scale = camera.zoom / exposure.camera.zoom;
    const { left, top } = placement(exposure, camera);
    pen.save();
    pen.resetTransform();
    pen.globalAlpha = 1 - frame.veil;
    // The canvas is blank, so there is nothing to blend with.
    pen.globalCompositeOperation = "copy";
    const { width, height } = this.canvas;
    pen.drawImage(
      this.canvas,
      Math.round(left * pixelRatio),
      Math.round(top * pixelRatio),
      width * scale,
      height * scale,
    );
    pen.restore();
    if (subject.moving && subject.moving !== "all") {
      drawBodies(
        pen,
        [...subject.moving].filter((body) => subject.shown.has(body)),
        subject,
        frame,
      );
    }
    return scale === 1;
  }

  private expose({ subject, camera, width, height, pixelRatio }: Frame, light: boolean): Exposure {
    const margin = light || subject.moving === "all" ? 0 : OVERSCAN;
    const dial = boxAround({ x: 0, y: 0 }, subject.dial > 0 ? subject.rings.rim : 0);
    const corners = [
      { x: dial.left, y: dial.top },
      { x: dial.right, y: dial.bottom },
    ];
    this.exposure = {
      subject,
      camera: panBy(camera, margin, margin),
      width: width + 2 * margin,
      height: height + 2 * margin,
      pixelRatio,
      extent: grow(boundsOf([...corners, ...subject.shown]) ?? dial, 40 / camera.zoom),
    };
    drawSky(blankPen(this.canvas, this.exposure), subject, this.exposure);
    return this.exposure;
  }
}

function drawSky(pen: Pen, subject: Subject, view: Viewport): void {
  const { moving, scene, shown } = subject;
  drawDial(pen, subject, view);
  if (moving !== "all" || scene.links.length <= LINKS_IN_MOTION) drawLinks(pen, subject, view);
  const fixed = [...shown].filter((body) => moving === "all" || !moving?.has(body));
  drawBodies(pen, fixed.reverse(), subject, view);
}

/** Where an exposure lies on the screen of another camera. */
function placement(exposure: Exposure, camera: Camera): Box {
  const scale = camera.zoom / exposure.camera.zoom;
  const left = camera.x - exposure.camera.x * scale;
  const top = camera.y - exposure.camera.y * scale;
  return { left, top, right: left + exposure.width * scale, bottom: top + exposure.height * scale };
}

function serves(exposure: Exposure, frame: Frame, light: boolean): boolean {
  if (exposure.subject !== frame.subject || exposure.pixelRatio !== frame.pixelRatio) return false;
  const { x, y, zoom } = frame.camera;
  const scale = zoom / exposure.camera.zoom;
  if (scale !== 1 && (light || frame.resting || scale > STRETCH || scale < 1 / STRETCH)) return false;
  // It has to cover only the part of the screen that has something on it.
  const held = grow(placement(exposure, frame.camera), 0.01);
  const { extent } = exposure;
  return (
    held.left <= Math.max(0, extent.left * zoom + x) &&
    held.top <= Math.max(0, extent.top * zoom + y) &&
    held.right >= Math.min(frame.width, extent.right * zoom + x) &&
    held.bottom >= Math.min(frame.height, extent.bottom * zoom + y)
  );
}
