/** Shapes lie side by side in one texture, each in a cell that reaches `CELL_REACH` radii from its middle. */
export const CELLS = 16;
export const CELL_REACH = 1.75;

// `position` holds x and y in the world, and the radius in device pixels. Colours are premultiplied sRGB.
const PLACE = `
  precision highp float;
  uniform vec4 view;
  in vec3 position;
  in vec4 tint;
  out vec4 ink;
  void place() {
    gl_Position = vec4(position.xy * view.xy + view.zw, 0., 1.);
    ink = tint;
  }`;

export const LINK_SHADERS = {
  vertexShader: `${PLACE} void main() { place(); }`,
  fragmentShader: `
    precision mediump float;
    uniform float strength, share;
    in vec4 ink;
    out vec4 color;
    void main() { color = vec4(ink.rgb, 1.) * ink.a * ink.a * strength * share; }`,
};

export const BODY_SHADERS = {
  vertexShader: `${PLACE}
    uniform float ratio, night;
    in float cell;
    flat out vec4 form;
    void main() {
      place();
      if (cell < 0.) gl_Position = vec4(2., 2., 2., 1.);
      float large = step(2.2 * ratio, position.z);
      float reach = mix(${CELL_REACH}, 3.2, large * night);
      gl_PointSize = max(3., 2. * reach * position.z);
      form = vec4(cell, gl_PointSize / 2. / position.z, position.z, large);
    }`,
  fragmentShader: `
    precision highp float;
    uniform sampler2D shapes;
    uniform float night;
    uniform vec3 paper;
    in vec4 ink;
    flat in vec4 form;
    out vec4 color;
    void main() {
      vec2 at = (gl_PointCoord * 2. - 1.) * form.y;
      vec2 within = clamp(at / ${CELL_REACH} * .5 + .5, .01, .99);
      // Red is the shape, green the margin around it, and blue says that it is solid.
      vec3 shape = texture(shapes, vec2((form.x + within.x) / ${CELLS}., within.y), -.6).rgb;
      float far = length(at);
      float cover = form.z < 1.8 ? clamp((1. - far) * form.z + .5, 0., 1.) : shape.r;
      float glow = max(0., 1. - far / 3.2), heart = max(0., 1. - far / .85);
      vec4 under = form.w * mix(vec4(paper, 1.) * shape.g, vec4(ink.rgb, 1.) * .42 * glow * glow * shape.b, night);
      vec3 face = mix(ink.rgb, vec3(1.), .75 * heart * heart * form.w * night);
      color = mix(under, vec4(face, 1.), cover) * ink.a;
    }`,
};
