// p5.Shader, and the filters that p5.js has built in.

const kFilterVertex = `uniform mat4 uModelViewMatrix, uProjectionMatrix;
attribute vec3 aPosition;
attribute vec2 aTexCoord;
varying vec2 vTexCoord;

void main() {
  vTexCoord = aTexCoord;
  gl_Position = uProjectionMatrix * uModelViewMatrix * vec4(aPosition, 1.);
}`;

// JSON has no infinity, but a float cannot hold this number either.
const kBeyondFloat = 1e39;

function numbersOf(value) {
  if (value instanceof Number) return [value];
  if (value instanceof Vector) return value.array();
  if (value instanceof Color) return [...value._array];
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return [clamp(Number(value), -kBeyondFloat, kBeyondFloat)];
  const numbers = Array.from(value);
  return numbers.every(Number.isFinite) ? numbers : numbers.flatMap(numbersOf);
}

class Shader {
  constructor(_renderer, vertex, fragment) {
    const [vertexCode, fragmentCode] = [String(vertex ?? ""), String(fragment ?? "")];
    const { pass, uniforms } = host.addProgram(vertexCode, fragmentCode);
    Object.assign(this, { _vertSrc: vertexCode, _fragSrc: fragmentCode, pass, types: uniforms, values: {}, images: {} });
  }

  setUniform(name, value) {
    const key = String(name).replace(/\[0\]$/, "");
    const type = this.types[key.replace(/[.[].*/, "")];
    if (type === undefined) return this;
    if (value?.asTexture) {
      this.images[key] = value;
    } else if (!type.startsWith("sampler")) {
      // p5.js takes only `true` itself as true. GL keeps the elements of an array that are not given.
      const numbers = type === "bool" ? [value === true ? 1 : 0] : numbersOf(value);
      this.values[key] = numbers.concat(this.values[key]?.slice(numbers.length) ?? []);
    } else if (value !== undefined && value !== null && value !== inert) {
      unsupported(`the texture that ${key} is set to`);
    }
    return this;
  }

  get hasSamplers() { return Object.values(this.types).some((type) => type.startsWith("sampler")); }
  // Such a shader is taken to fill its target, and to hide the strokes behind it.
  get ignoresCamera() { return !this.types.uProjectionMatrix && !this.types.uModelViewProjectionMatrix; }
  copyToContext() { return new Shader(undefined, this._vertSrc, this._fragSrc); }
  modify() { return unsupported("modify()"); }
  bindShader() {}
  useProgram() {}
}

function filterShaderOf(fragment) {
  const isEs3 = String(fragment).includes("#version 300 es");
  const vertex = kFilterVertex.replaceAll("attribute", "in").replace("varying", "out");
  return new Shader(undefined, isEs3 ? "#version 300 es\n" + vertex : kFilterVertex, fragment);
}

// Each gives the result for the premultiplied `color`, whose straight form is `rgb`.
const kFilterResults = {
  gray: "vec4(vec3(luma(color.rgb)), color.a)",
  invert: "vec4(1. - rgb, 1.) * color.a",
  opaque: "vec4(rgb, 1.)",
  posterize: "vec4(floor(rgb * filterParameter) / (filterParameter - 1.), 1.) * color.a",
  threshold: "vec4(vec3(step(floor(filterParameter * 255.) / 255., luma(rgb))), 1.) * color.a",
};
const kFilterParameters = { blur: 3, posterize: 4, threshold: 0.5 };
const builtInFilters = {};

const builtInFilter = (name) => (builtInFilters[name] ??= filterShaderOf(`precision highp float;
uniform sampler2D tex0;
uniform float filterParameter;
varying vec2 vTexCoord;

float luma(vec3 rgb) { return dot(rgb, vec3(.2126, .7152, .0722)); }

void main() {
  vec4 color = texture2D(tex0, vTexCoord);
  vec3 rgb = color.rgb / color.a;
  gl_FragColor = ${kFilterResults[name]};
}`));

// This blurs along one axis, with weights that fall off quadratically.
const blurFilter = () => (builtInFilters.blur ??= filterShaderOf(`precision highp float;
uniform sampler2D tex0;
uniform vec2 canvasSize, direction;
uniform float filterParameter;
varying vec2 vTexCoord;

void main() {
  float width = 2. * floor(3.5 * filterParameter) + 1.;
  float count = min(width, 64.);
  float reach = (count - 1.) / 2.;
  vec4 sum = vec4(0);
  float weights = 0.;
  for (float i = 0.; i < 64.; i++) {
    if (i >= count) break;
    float weight = (reach - abs(i - reach)) * (reach - abs(i - reach));
    sum += weight * texture2D(tex0, vTexCoord + (i - reach) * width / count * direction / canvasSize);
    weights += weight;
  }
  gl_FragColor = sum / weights;
}`));
