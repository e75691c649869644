// Collects the layers and the draw calls of a frame. The code that follows in the prelude defines
// `exports.setUp()`, which runs once after the scripts, `exports.drawFrame()`, and `exports.unsupportedCalls()`,
// which lists the functions that it reports with `host.reportUnsupported("NAME()")`.

let input; // The ScriptInput of this frame.
let calls = [];
let restartsOnResize = () => browser.readsSize;

// While a port is made, a number that depends on the frame is an object. See trace.js.
const isNumber = (value) => typeof value === "number" || value instanceof Number;

const clamp = (value, low, high) => Math.max(Math.min(value, high), low);

// This stands for what we do not reproduce. It takes any call, and is 0 as a number.
const inert = new Proxy(function () {}, {
  get(_target, key) {
    if (key === Symbol.toPrimitive) return () => 0;
    return key === "then" || key === "asTexture" ? undefined : key === Symbol.iterator ? () => [].values() : inert;
  },
  set: () => true,
  apply: () => inert,
  construct: () => inert,
});

const reported = new Set();

function unsupported(what) {
  if (!reported.has(what)) host.reportUnsupported(what);
  reported.add(what);
  return inert;
}

function readCode(path) {
  const text = host.readCode(String(path));
  if (text === null) throw new Error(`the shader file ${path} is neither in the script nor beside it`);
  return text;
}

globalThis.fetch = async (path) => {
  const text = readCode(path);
  return { ok: true, text: async () => text };
};

// The media has no size in a trial run, or while it is missing.
const mediaSize = (channel) => [input.media[channel]?.[0] || 640, input.media[channel]?.[1] || 480];

// A layer lasts as long as the script can reach it.
const layers = new Map();
let layerCount = 0;

class Layer {
  // `format` is "rgba8", "rgba16f" or "rgba32f". The first layer is the canvas.
  constructor(format, isSampledFlipped) {
    Object.assign(this, { index: layerCount++, size: [1, 1], format, hasDepth: false, isSampledFlipped });
    layers.set(this.index, new WeakRef(this));
  }

  resize(width, height) {
    this.size = [Math.max(Math.floor(width), 1), Math.max(Math.floor(height), 1)];
    calls = calls.filter((call) => call.layer !== this);
    this.clear([0, 0, 0, 0]);
  }

  clear(color) {
    calls.push({ layer: this, color });
  }

  // See readScriptFrame() for the fields of a call.
  draw(call) {
    call.layer = this;
    calls.push(call);
  }

  toJSON() {
    return this.index;
  }
}

exports.beginFrame = (frame) => {
  input = frame.isTraced ? $trace.inputOf(frame) : frame;
  [browser.width, browser.height] = input.size;
  browser.milliseconds = input.seconds * 1000;
  browser.date = input.date * 1000;
};

exports.dropCalls = () => void (calls = []);

exports.takeFrame = () => {
  const frame = { layers: [], calls, restartsOnResize: restartsOnResize() };
  for (const [index, reference] of layers) {
    const layer = reference.deref();
    if (layer) frame.layers.push({ ...layer });
    else layers.delete(index);
  }
  calls = [];
  return frame;
};

let sentMeshes = new Map(); // This gives each list of triangles its index in the last frame's `meshes`.

// Text is slow, so triangles are sent once, for as long as each frame draws them. They never change.
exports.takeFrameWithMeshes = () => {
  const frame = exports.takeFrame();
  const meshes = new Map();
  for (const call of frame.calls) {
    if (!call.triangles) continue;
    if (!meshes.has(call.triangles)) meshes.set(call.triangles, meshes.size);
    call.triangles = meshes.get(call.triangles);
  }
  frame.meshes = Array.from(meshes.keys(), (triangles) => sentMeshes.get(triangles) ?? triangles);
  sentMeshes = meshes;
  return frame;
};
