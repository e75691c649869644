// Puts the library together, and runs the sketch: preload(), setup(), and draw() in each frame.

// These change nothing in the image.
const kIgnored = `smooth noSmooth cursor noCursor describe describeElement textOutput gridOutput print textSize textFont
  textAlign textStyle textLeading textWrap loadFont strokeCap strokeJoin noLights noErase fullscreen removeElements
  saveCanvas save saveGif saveFrames storeItem userStartAudio loadPixels`;

// These are named in a warning. A name in capitals is a class of `p5`.
const kUnsupported = `text box sphere ellipsoid cylinder cone torus model loadModel buildGeometry beginGeometry arc point
  bezier curve spline bezierVertex curveVertex splineVertex quadraticVertex beginContour clip beginClip erase blend
  mask updatePixels lights ambientLight directionalLight pointLight spotLight imageLight panorama normalMaterial
  ambientMaterial specularMaterial emissiveMaterial orbitControl debugMode frustum clearDepth strokeShader loadJSON
  loadTable loadSound createAudio createFileInput baseMaterialShader baseColorShader baseNormalShader baseStrokeShader
  baseFilterShader buildFilterShader buildMaterialShader FFT Amplitude AudioIn Oscillator Geometry`;
// These only serve the ones above.
const kInert = "textWidth textToPoints endGeometry endContour endClip shininess metalness specularColor lightFalloff normal set";

const methods = { ...colorMethods, ...transformMethods, ...surfaceMethods, ...shapeMethods };
const classes = { Vector, Color, Shader, Framebuffer, Camera, Graphics: Surface, Image: Media, RendererGL: Surface };
for (const name of `${kIgnored} ${kInert}`.split(/\s+/)) methods[name] = () => inert;
for (const name of kUnsupported.split(/\s+/)) {
  (/^[A-Z]/.test(name) ? classes : methods)[name] = function () { return unsupported(name + "()"); };
}
methods.setAttributes = (name, value) => {
  const attributes = typeof name === "string" ? { [name]: value } : name;
  for (const key of ["premultipliedAlpha", "preserveDrawingBuffer", "depth"]) {
    if (attributes?.[key] === false) unsupported(`setAttributes("${key}", false)`);
  }
};
Object.assign(Surface.prototype, api, methods);
Object.assign(Picture.prototype, { loadPixels: ignore, updatePixels: methods.updatePixels, mask: methods.mask, set: ignore });
Media.prototype.filter = () => unsupported("filter() of an image");
defineGetter(Picture.prototype, "pixels", () => unsupported("pixels"));

const canvas = new Surface(false);
const frames = { count: 0, isReady: false, isLooping: true, redraws: 1, rate: 60, last: undefined };
let sketch = globalThis; // It has the sketch's functions.
let windowSize;

// p5.js 2 has `async setup()` in place of preload().
const isVersion2 = () => !sketch.preload && sketch.setup?.constructor.name === "AsyncFunction";

// A sketch that asks for a low frame rate is drawn at that rate, whatever ours is.
const isThrottled = () => frames.rate < 59;
const currentTick = () => (isThrottled() ? Math.floor(input.seconds * frames.rate + 1e-3) : input.frame);

for (const name of [...Object.keys(methods), "get", "pixelDensity"]) api[name] = (...given) => canvas[name](...given);

Object.assign(api, {
  createCanvas(width, height, renderer) {
    canvas.setRenderer(String(renderer).startsWith("webgl"));
    canvas.setSize(width, height);
    return canvas;
  },
  displayDensity: () => 1,
  millis: () => (isThrottled() ? (currentTick() * 1000) / frames.rate : browser.milliseconds),
  frameRate: (rate) => (rate > 0 ? void (frames.rate = rate) : isThrottled() ? frames.rate : input.frameRate),
  getTargetFrameRate: () => frames.rate,
  loop: () => void (frames.isLooping = true),
  noLoop: () => void (frames.isLooping = false),
  isLooping: () => frames.isLooping,
  redraw: () => void (frames.redraws = 1),
  year: () => new Date().getFullYear(),
  month: () => new Date().getMonth() + 1,
  day: () => new Date().getDate(),
  hour: () => new Date().getHours(),
  minute: () => new Date().getMinutes(),
  second: () => new Date().getSeconds(),
});
Object.assign(api, { getFrameRate: api.frameRate, setFrameRate: api.frameRate });

Object.assign(variables, {
  width: () => canvas.width,
  height: () => canvas.height,
  windowWidth: () => innerSize().width,
  windowHeight: () => innerSize().height,
  displayWidth: () => innerSize().width,
  displayHeight: () => innerSize().height,
  frameCount: () => frames.count,
  deltaTime: () => (isThrottled() ? 1000 / frames.rate : 1000 * input.secondsSinceLastFrame),
  focused: () => true,
  webglVersion: () => (canvas.isWebGl ? "webgl2" : "p2d"),
  pixels: () => canvas.pixels,
  drawingContext: () => canvas.drawingContext,
  canvas: () => canvas.elt,
  _renderer: () => canvas,
});

function install(object) {
  Object.assign(object, api);
  for (const [name, get] of Object.entries(variables)) defineGetter(object, name, get);
}

// `new p5(define)` starts a sketch in instance mode.
globalThis.p5 = function (define) {
  if (typeof define !== "function") return;
  if (sketch !== globalThis) return unsupported("a second p5 instance");
  install((sketch = this));
  define(this);
};
Object.assign(p5, classes, { registerAddon: () => unsupported("p5.registerAddon()") });
Object.assign(p5.prototype, { registerMethod: ignore, registerPreloadMethod: ignore });
install(globalThis);

// Without windowResized(), a new size is like loading the page again.
restartsOnResize = () => browser.readsSize && !sketch.windowResized;

exports.unsupportedCalls = () => kUnsupported.split(/\s+/);

exports.setUp = async () => {
  for (const type of ["DOMContentLoaded", "load"]) dispatchEvent(type);
  if (sketch === globalThis) for (const name in p5.prototype) globalThis[name] ??= p5.prototype[name].bind(globalThis);
  windowSize = String(input.size);
  canvas.setSize(100, 100);
  sketch.preload?.();
  await undefined; // The callbacks of what preload() has loaded run first.
  await sketch.setup?.();
  frames.isReady = true;
};

exports.drawFrame = () => {
  runTimers();
  if (!frames.isReady) return;
  if (String(input.size) !== windowSize) fire("resize");
  windowSize = String(input.size);
  for (const control of controls) control.update();
  updateMouse();
  updateKeys();
  const tick = currentTick();
  const isDue = frames.isLooping && (!isThrottled() || input.isTraced || String(tick) !== String(frames.last));
  frames.last = tick;
  if (!isDue && frames.redraws === 0) return;
  frames.redraws = 0;
  // The count follows our frames until the sketch has stopped its loop.
  frames.hasStopped ||= !frames.isLooping;
  frames.count = frames.hasStopped ? frames.count + 1 : tick + 1;
  canvas.lastDrawnFrame = undefined;
  canvas.resetMatrix();
  if (canvas.isWebGl) canvas.noTint();
  sketch.draw?.();
};
