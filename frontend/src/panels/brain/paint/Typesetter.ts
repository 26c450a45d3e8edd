import { shorten } from "../view/labels";
import { penFor } from "./frame";
import type { Look } from "./look";

export interface TextStyle {
  font: string;
  color: string;
  height: number;
  maxWidth: number;
  /** It keeps its strength at the back of the globe. */
  live?: boolean;
}

export interface Line {
  text: string;
  width: number;
  style: TextStyle;
  image?: HTMLCanvasElement;
}

/** Space around a line's image for accents and overhangs. */
export const BLEED = 4;
const MAX_LINES = 3000;

/** Measures and renders each label once, for one look and pixel ratio.  */
export class Typesetter {
  private readonly ruler = penFor(document.createElement("canvas"));
  private readonly lines = new Map<string, Line>();

  constructor(
    readonly look: Look,
    readonly pixelRatio: number,
  ) {}

  line(title: string, style: TextStyle): Line {
    const key = `${style.font}${style.color}${style.maxWidth}\n${title}`;
    let line = this.lines.get(key);
    if (!line) {
      if (this.lines.size > MAX_LINES) this.lines.clear();
      if (this.ruler.font !== style.font) this.ruler.font = style.font;
      const measure = (text: string) => this.ruler.measureText(text).width;
      const text = shorten(title, style.maxWidth, measure);
      line = { text, width: measure(text), style };
      this.lines.set(key, line);
    }
    return line;
  }

  image(line: Line): HTMLCanvasElement {
    if (line.image) return line.image;
    const { font, color, height } = line.style;
    const canvas = document.createElement("canvas");
    canvas.width = Math.ceil((line.width + 2 * BLEED) * this.pixelRatio);
    canvas.height = Math.ceil((height + 2 * BLEED) * this.pixelRatio);
    const pen = penFor(canvas);
    pen.scale(this.pixelRatio, this.pixelRatio);
    pen.font = font;
    pen.textBaseline = "middle";
    pen.fillStyle = color;
    pen.fillText(line.text, BLEED, BLEED + height / 2 + 0.5);
    line.image = canvas;
    return canvas;
  }
}
