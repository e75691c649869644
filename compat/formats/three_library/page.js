// Puts the library together, and runs the page.

Object.assign(THREE, {
  MathUtils, Math: MathUtils, Vector2, Vector3, Vector4, Euler, Quaternion, Matrix3, Matrix4, Color,
  BufferAttribute, Float32BufferAttribute, Uint16BufferAttribute: attributeOf(Uint16Array), Uint32BufferAttribute: attributeOf(Uint32Array),
  BufferGeometry, PlaneGeometry, BoxGeometry, SphereGeometry,
  PlaneBufferGeometry: PlaneGeometry, BoxBufferGeometry: BoxGeometry, SphereBufferGeometry: SphereGeometry,
  Object3D, Group, Scene, Mesh, Camera, OrthographicCamera, PerspectiveCamera, Clock, Timer,
  Uniform, UniformsUtils, ShaderMaterial, RawShaderMaterial, MeshBasicMaterial,
  Texture, VideoTexture, DataTexture, WebGLRenderTarget, LoadingManager, TextureLoader, FileLoader,
  WebGLRenderer, WebGL1Renderer: WebGLRenderer,
  Pass, FullScreenQuad, ShaderPass, RenderPass, OutputPass, EffectComposer, CopyShader, GammaCorrectionShader,
  GPUComputationRenderer, OrbitControls, GUI, Stats,
});

const library = new Proxy(THREE, { get: (known, name) => (name in known || name === "then" ? known[name] : unknown(String(name))) });

// The modules that stand for three.js and for other packages get their exports from this.
globalThis.require = (name) => (/gui/i.test(name) ? GUI : /stats/i.test(name) ? Stats : /three/.test(name) ? library : unknown(name));

const webGlTests = { webgl: true, isWebGLAvailable: () => true, isWebGL2Available: () => true };
Object.assign(THREE, { WebGL: webGlTests, WEBGL: webGlTests });
Object.assign(globalThis, {
  THREE: library, dat: GUI, lil: GUI, Stats, GPUComputationRenderer, Detector: webGlTests, WEBGL: webGlTests,
  gsap: unknown("gsap"), TWEEN: unknown("TWEEN"), module: { exports: {}, variables: {} },
  Image: class extends MediaElement { constructor() { super("image"); } },
  URL: class { constructor(path) { this.href = String(path); } toString() { return this.href; } },
  ResizeObserver: class { constructor(notify) { this.notify = notify; } observe() { addEventListener("resize", () => this.notify([])); } },
});
navigator.mediaDevices = { getUserMedia: async () => ({}) };

// A script may look an element up several times, and must get the same one.
const elements = new Map();
const elementOf = (selector) => {
  const id = String(selector).split("#").pop();
  const isVideo = id === "video" || Object.hasOwn(videoSources, id);
  if (!elements.has(id)) elements.set(id, isVideo ? new MediaElement("video", videoSources[id] || undefined) : elementWithId(id));
  return elements.get(id);
};
Object.assign(document, {
  getElementById: elementOf, querySelector: elementOf,
  createElement: (tag) => (tag === "video" ? new MediaElement("video") : tag === "img" ? new MediaElement("image") : new PageElement()),
});
Object.assign(document, { readyState: "loading", querySelectorAll: () => [], getElementsByTagName: (tag) => [elementOf(tag)] });
Object.assign(globalThis, { scrollX: 0, scrollY: 0, pageYOffset: 0, matchMedia: () => Object.assign(new PageElement(), { matches: false }) });
for (const name of "prepend replaceChildren insertBefore removeChild getAttribute focus setPointerCapture releasePointerCapture".split(" ")) {
  PageElement.prototype[name] = ignore;
}
for (const type of "mousemove mousedown mouseup pointermove pointerdown pointerup click keydown keyup".split(" ")) {
  Object.defineProperty(PageElement.prototype, "on" + type, { set(listener) { if (listener) this.addEventListener(type, listener); } });
}
for (const name of ["parentElement", "parentNode"]) defineGetter(PageElement.prototype, name, () => document.body);
Object.assign(PageElement.prototype, { querySelector: elementOf, offsetLeft: 0, offsetTop: 0 });
PageElement.prototype.getContext = (type) => (type === "2d" ? unsupported("a 2D canvas") : { getExtension: () => ({}) });

// A snippet may use these without making them.
if (isSnippet) for (const name of ["scene", "camera", "geometry", "renderer", "composer"]) globalThis[name] = inert;

const libraryMembers = new Set(Object.values(THREE));

// Shows the snippet's last material, ShaderPass-style object or material factory over the whole window.
let snippetQuad;
function drawSnippet() {
  if (!snippetQuad) {
    const candidates = [THREE, module.exports, module.variables].flatMap(Object.values).concat(module.exports);
    const own = candidates.filter((each) => !isUnknown(each) && !libraryMembers.has(each));
    const object = own.findLast((each) => typeof each?.fragmentShader === "string");
    const factory = own.findLast((each) => typeof each === "function" && /ShaderMaterial\b/.test(each));
    if (factory && !lastShaderMaterial && !object) /^class/.test(factory) ? new factory() : factory();
    const material = lastShaderMaterial ?? (object && new ShaderMaterial(object));
    if (!material) return;
    snippetQuad = new FullScreenQuad(Object.assign(material, { side: THREE.DoubleSide }));
    renderer ??= new WebGLRenderer();
  }
  renderer.setDrawingBufferSize(browser.width, browser.height, 1);
  renderer.setRenderTarget(null);
  calls = calls.filter((call) => call.layer !== canvas);
  snippetQuad.render(renderer);
}

let windowSize;
canvasSize = () => (renderer ? [...renderer.getSize()] : input.size);
// Without a listener, a new size is like loading the page again.
restartsOnResize = () => browser.readsSize && !listeners.has("resize") && !globalThis.onresize;

exports.unsupportedCalls = () => [];

exports.setUp = () => {
  windowSize = String(input.size);
  for (const type of ["DOMContentLoaded", "load"]) dispatchEvent(type);
};

exports.drawFrame = () => {
  if (String(input.size) !== windowSize) dispatchEvent("resize");
  windowSize = String(input.size);
  for (const controller of controllers) controller.update();
  updateMouse();
  if (input.isTraced && input.hasPointer.decide()) fireMouse("mousemove");
  updateKeys();
  runTimers();
  if (isSnippet) drawSnippet();
  if (!isLoading) return;
  // What is first drawn later must be known now, so that it can be compiled and loaded.
  isLoading = false;
  if (isSnippet) return;
  for (const { material } of meshes) if (material instanceof Material && !programs.has(material)) programOf(material, true);
  for (const texture of mediaTextures) if (texture.image instanceof MediaElement) texture.storage();
};

// Describes the module that `port --to three` has written.
exports.describePort = () => {
  const { manifest, materials: byPass, parameters } = module.variables;
  const values = Object.entries(parameters ?? {}).map(([name, { value }]) => [name, numbersOf(value)]);
  return {
    manifest: {
      ...manifest, uniforms: { ...manifest.uniforms, ...Object.fromEntries(values) },
      passes: manifest.passes.map((pass) => ({ ...pass, file: pass.name })),
    },
    code: Object.fromEntries(Object.entries(byPass).map(([name, material]) => [name, material.fragmentShader])),
  };
};
