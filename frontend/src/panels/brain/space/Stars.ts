import {
  BufferAttribute,
  BufferGeometry,
  Camera,
  GLSL3,
  LineSegments,
  Points,
  RawShaderMaterial,
  Scene as Stage,
  WebGLRenderer,
} from "three";
import { typeShape } from "../../../design/shapes";
import { groupBy } from "../../../groupBy";
import type { Body, Link, Scene } from "../model/scene";
import { hasFace, UNLIT } from "../paint/bodies";
import { colorOf, type Frame, radiusOf, type Subject } from "../paint/frame";
import { clarity } from "../view/attitude";
import { clamp } from "../view/geometry";
import { Atlas } from "./Atlas";
import { BODY_SHADERS, LINK_SHADERS } from "./shaders";

/** Past this many, the links are a sample. */
const MAX_LINKS = 12_000;
/** Links between regions are long and many, and at full strength would hide the regions. */
const BRIDGE_SHARE = 0.45;
const MATERIAL = { glslVersion: GLSL3, transparent: true, premultipliedAlpha: true, depthTest: false };

type RegionOf = (body: Body) => string | undefined;

/** Bodies that are more than a plain shape, and are left to the canvas. */
export function isOrnate(body: Body, scene: Scene): boolean {
  return body === scene.core || hasFace(body) || Boolean(body.node.disabled);
}

function channels(hex: string): number[] {
  return [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16) / 255);
}

/** The links and bodies in WebGL: three draw calls, however many there are. */
export class Stars {
  /** There is no graphics card behind it. */
  readonly emulated: boolean;
  private readonly atlas = new Atlas();
  private readonly uniforms = {
    view: { value: [1, 1, 0, 0] },
    strength: { value: 1 },
    ratio: { value: 1 },
    night: { value: 1 },
    paper: { value: [0, 0, 0] },
    shapes: { value: this.atlas.texture },
  };
  private readonly bridges = new LineSegments(
    new BufferGeometry(),
    this.material(LINK_SHADERS, BRIDGE_SHARE),
  );
  private readonly links = new LineSegments(new BufferGeometry(), this.material(LINK_SHADERS));
  private readonly points = new Points(new BufferGeometry(), this.material(BODY_SHADERS));
  private readonly layers = [this.bridges, this.links, this.points];
  private readonly stage = new Stage().add(...this.layers);
  private readonly camera = new Camera();
  private readonly life = new AbortController();
  private bodies: Body[] = [];
  private exposed: Frame | null = null;

  /** Null if this browser has no WebGL 2. */
  static start(onContext: (lost: boolean) => void): Stars | null {
    const canvas = document.createElement("canvas");
    // The picture is kept, so that a hover need not draw it again.
    const context = canvas.getContext("webgl2", { depth: false, preserveDrawingBuffer: true });
    return context && !context.isContextLost()
      ? new Stars(new WebGLRenderer({ canvas, context }), onContext)
      : null;
  }

  private constructor(
    private readonly renderer: WebGLRenderer,
    onContext: (lost: boolean) => void,
  ) {
    const context = renderer.getContext();
    const name =
      context.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER;
    this.emulated = /swiftshader|llvmpipe|software|basic render/i.test(context.getParameter(name));
    renderer.sortObjects = false;
    for (const layer of this.layers) layer.frustumCulled = false;
    for (const type of ["webglcontextlost", "webglcontextrestored"]) {
      const tell = () => {
        this.exposed = null;
        onContext(type === "webglcontextlost");
      };
      renderer.domElement.addEventListener(type, tell, { signal: this.life.signal });
    }
  }

  /** A picture the size of the frame. */
  expose(frame: Frame, regionOf: RegionOf): HTMLCanvasElement {
    const { renderer, uniforms, exposed } = this;
    const { subject, camera, width, height, pixelRatio } = frame;
    const resized =
      exposed?.width !== width || exposed.height !== height || exposed.pixelRatio !== pixelRatio;
    if (!resized && exposed.subject === subject && exposed.camera === camera) return renderer.domElement;
    if (resized) renderer.setSize(Math.round(width * pixelRatio), Math.round(height * pixelRatio), false);
    const lasting = ["shown", "lit", "look", "colouring"] as const;
    if (lasting.some((key) => exposed?.subject[key] !== subject[key])) this.build(subject, regionOf);
    this.place(frame);

    const { x, y, zoom } = camera;
    const { dark, paper } = subject.look;
    const drawn = ((this.links.geometry.index?.count ?? 0) + (this.bridges.geometry.index?.count ?? 0)) / 2;
    // The more links cross each pixel the fainter each is, so they show again as one zooms in.
    const faintness = (subject.reach * zoom) ** 0.4 / (drawn + 40) ** 0.42;
    uniforms.strength.value = clamp(0.2 * faintness, 0.04, 0.42) * pixelRatio ** 0.7 * (dark ? 1 : 1.15);
    uniforms.view.value = [
      (2 * zoom) / width,
      (-2 * zoom) / height,
      (2 * x) / width - 1,
      1 - (2 * y) / height,
    ];
    uniforms.ratio.value = pixelRatio;
    uniforms.night.value = Number(dark);
    uniforms.paper.value = channels(paper);
    renderer.render(this.stage, this.camera);
    this.exposed = frame;
    return renderer.domElement;
  }

  destroy(): void {
    this.life.abort();
    for (const { geometry, material } of this.layers) {
      geometry.dispose();
      material.dispose();
    }
    this.atlas.texture.dispose();
    this.renderer.dispose();
    // Otherwise the context would last until it is collected, and a browser allows only a few.
    this.renderer.getContext().getExtension("WEBGL_lose_context")?.loseContext();
  }

  private material(shaders: typeof LINK_SHADERS, share = 1): RawShaderMaterial {
    return new RawShaderMaterial({
      ...MATERIAL,
      ...shaders,
      uniforms: { ...this.uniforms, share: { value: share } },
    });
  }

  /** What stays the same as the globe turns. */
  private build(subject: Subject, regionOf: RegionOf): void {
    const { scene, shown, lit } = subject;
    // The most important are drawn last, on top.
    this.bodies = [...shown].reverse();
    const tints = this.bodies.flatMap((body) => [...channels(colorOf(body, subject)), 1]);
    const cells = this.bodies.map((body) =>
      isOrnate(body, scene) ? -1 : this.atlas.cellOf(typeShape(body.node.type)),
    );
    const attributes = {
      position: new BufferAttribute(new Float32Array(cells.length * 3), 3),
      tint: new BufferAttribute(new Float32Array(tints), 4),
      cell: new BufferAttribute(new Float32Array(cells), 1),
    };
    for (const each of this.layers) {
      each.geometry.dispose();
      each.geometry = Object.assign(new BufferGeometry(), { attributes });
    }

    const indexes = new Map(this.bodies.map((body, index) => [body, index]));
    const wanted = scene.links.filter(({ a, b }) => (lit ?? shown).has(a) && (lit ?? shown).has(b));
    const sample = wanted.filter(({ a, b }) => ((a.seed + b.seed) % 1) * wanted.length < MAX_LINKS);
    const ends = (links: Link[]) => links.flatMap(({ a, b }) => [indexes.get(a) ?? 0, indexes.get(b) ?? 0]);
    const sorted = groupBy(sample, ({ a, b }) => lit !== null || regionOf(a) === regionOf(b));
    this.links.geometry.setIndex(ends(sorted.get(true) ?? []));
    this.bridges.geometry.setIndex(ends(sorted.get(false) ?? []));
  }

  private place({ subject, camera, pixelRatio }: Frame): void {
    const [position, tint] = [
      this.points.geometry.getAttribute("position"),
      this.points.geometry.getAttribute("tint"),
    ];
    const { lit } = subject;
    this.bodies.forEach((body, i) => {
      position.setXYZ(i, body.x, body.y, radiusOf(body, subject, camera.zoom) * pixelRatio);
      tint.setW(i, clarity(body.depth) * (!lit || lit.has(body) ? 1 : UNLIT));
    });
    position.needsUpdate = tint.needsUpdate = true;
  }
}
