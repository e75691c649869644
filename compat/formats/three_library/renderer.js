// THREE.WebGLRenderer, which turns each mesh into a draw call.

const canvas = new Layer("rgba8", false);
const programs = new WeakMap(); // Each material has a map from its settings to a pass and its uniforms' types.
const geometries = new WeakMap();
let emptyLayer; // three.js binds transparent black to a sampler without a texture.
let renderer; // This is the last one that the script has made.

function programOf(material, isShown) {
  const { vertexShader, fragmentShader, defines } = material;
  if (programs.get(material)?.version !== material.version) programs.set(material, Object.assign(new Map(), { version: material.version }));
  const converts = isShown || material.convertsInTargets === true;
  const toneMapping = lookUp({
    NoToneMapping: "", LinearToneMapping: "Linear", ReinhardToneMapping: "Reinhard", CineonToneMapping: "Cineon",
    ACESFilmicToneMapping: "ACESFilmic", AgXToneMapping: "AgX", NeutralToneMapping: "Neutral",
  }, converts && material.toneMapped ? (renderer?.toneMapping ?? 0) : 0, "this tone mapping");
  const encodesSrgb = converts && (renderer?.encodesSrgb ?? revision >= 152);
  const variants = programs.get(material);
  const key = `${toneMapping} ${encodesSrgb}`;
  if (variants.has(key)) return variants.get(key);

  const chunks = { ...THREE.ShaderChunk };
  const code = [vertexShader, fragmentShader, ...Object.values(chunks)].join("\n");
  const macros = Object.entries({ ...defines, DITHERING: material.dithering && "", PREMULTIPLIED_ALPHA: material.premultipliedAlpha && "" });
  const settings = {
    isRaw: material.isRawShaderMaterial === true,
    isGlsl3: material.glslVersion === THREE.GLSL3,
    defines: macros.filter(([, value]) => value !== false && value !== undefined).map(([name, value]) => `${name} ${value}`),
    declarations: material.declarations ?? "",
    chunks,
    toneMapping: /tonemapping_fragment|oneMapping|TONE_MAPPING/.test(code) ? toneMapping : "",
    encodesSrgb: /(colorspace|encodings)_fragment|linearToOutputTexel/.test(code) && encodesSrgb,
  };
  return variants.set(key, host.addProgram(String(vertexShader), String(fragmentShader), JSON.stringify(settings))).get(key);
}

// Returns nothing for a struct, or for a list of them.
function numbersOf(value) {
  if (isNumber(value)) return [value];
  if (typeof value !== "object") return [Number(value)];
  if (value instanceof Matrix) return value.toArray();
  if (value instanceof Tuple) return [...value].filter(isNumber);
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return undefined;
  const elements = Array.from(value, (each) => numbersOf(each ?? 0));
  return elements.includes(undefined) ? undefined : elements.flat();
}

function setUniform(call, name, type, value) {
  if (value instanceof Texture || type === "sampler2D") {
    const texture = value instanceof Texture ? value.sampled() : undefined;
    if (texture) call.textures[name] = texture;
    else if (!isSnippet && name !== "basicMap") call.textures[name] = { layer: (emptyLayer ??= new Layer("rgba8", false)), filter: "nearest", wrap: "clamp" };
  } else if (type.includes("sampler")) {
    unsupported(`a uniform of type ${type}`);
  } else if (value !== undefined && value !== null) {
    // A vector may be any object that has its components.
    const componentsOf = (each) => (each?.x !== undefined ? [each.x, each.y, each.z, each.w] : each?.r !== undefined ? [each.r, each.g, each.b] : undefined);
    const count = Number(/vec(\d)/.exec(type)?.[1]);
    const numbers = numbersOf(count ? [value].flat().map((each) => componentsOf(each)?.slice(0, count) ?? each) : value);
    if (numbers) return void (call.uniforms[name] = numbers);
    for (const [key, member] of Object.entries(value)) {
      setUniform(call, Array.isArray(value) ? `${name}[${key}]` : `${name}.${key}`, member?.x === undefined || member instanceof Tuple ? "" : "vec4", member);
    }
  }
}

function cachedTrianglesOf(geometry) {
  const parts = [geometry.index, ...Object.values(geometry.attributes)].flatMap((attribute) => [attribute, attribute?.version]);
  const cached = geometries.get(geometry);
  if (cached?.parts.length === parts.length && parts.every((part, i) => part === cached.parts[i])) return cached.triangles;
  for (const name of Object.keys(geometry.attributes)) {
    if (!["position", "uv", "normal"].includes(name)) unsupported(`the attribute ${name}`);
  }
  return geometries.set(geometry, { parts, triangles: trianglesOf(geometry) }).get(geometry).triangles;
}

function blendingOf({ blending, transparent, premultipliedAlpha }) {
  const over = !transparent ? "replace" : premultipliedAlpha ? "over" : "straightOver";
  return lookUp({ NormalBlending: over, NoBlending: "replace", AdditiveBlending: premultipliedAlpha ? "add" : "straightAdd" }, blending, "this blending");
}

// These settings of a material change the image, and we do not follow them.
const UNSUPPORTED_SETTINGS = ["wireframe", "lights", "vertexColors", "clipping", "stencilWrite", "alphaMap", "envMap", "alphaTest"];

function drawMesh(layer, mesh, material, camera) {
  for (const name of UNSUPPORTED_SETTINGS) if (material[name]) unsupported(`a material's ${name}`);
  if (material.onBeforeCompile) unsupported("onBeforeCompile()");
  const { pass, uniforms: types } = programOf(material, layer === canvas);
  const modelView = camera.matrixWorldInverse.clone().multiply(mesh.matrixWorld);
  const isMirrored = new Matrix3().setFromMatrix4(mesh.matrixWorld).determinant() < 0;
  const call = {
    pass, color: [1, 1, 1, 1], triangles: cachedTrianglesOf(mesh.geometry), blending: blendingOf(material), textures: {},
    testsDepth: Boolean(material.depthTest), writesDepth: Boolean(material.depthWrite),
    isClockwise: isMirrored !== (material.side === THREE.BackSide), cullsBack: material.side !== THREE.DoubleSide,
    uniforms: {
      modelMatrix: mesh.matrixWorld.toArray(), viewMatrix: camera.matrixWorldInverse.toArray(), modelViewMatrix: modelView.toArray(),
      projectionMatrix: camera.projectionMatrix.toArray(), cameraPosition: camera.matrixWorld.elements.slice(12, 15),
      isOrthographic: [camera.isOrthographicCamera ? 1 : 0], toneMappingExposure: [renderer.toneMappingExposure],
    },
  };
  if (/normalMatrix/.test(material.vertexShader) || types.normalMatrix) call.uniforms.normalMatrix = new Matrix3().getNormalMatrix(modelView).toArray();
  const otherCode = [material.declarations, ...Object.values(THREE.ShaderChunk)].join();
  for (const [name, uniform] of Object.entries(material.uniforms)) {
    const type = Object.hasOwn(types, name) ? types[name] : otherCode.includes(name) ? "" : undefined;
    if (type !== undefined) setUniform(call, name, type, uniform?.value);
  }
  layer.draw(call);
}

// Opaque meshes are drawn first. Transparent ones follow, from back to front.
function sortedMeshesOf(scene, camera) {
  const items = [];
  scene.traverseVisible((mesh) => {
    if (!(mesh instanceof Mesh)) return;
    if (Array.isArray(mesh.material)) unsupported("a mesh with several materials");
    const material = scene.overrideMaterial ?? mesh.material;
    if (!(material instanceof Material) || !material.visible || !(mesh.geometry instanceof BufferGeometry)) return;
    const distance = -new Vector3().setFromMatrixPosition(mesh.matrixWorld).applyMatrix4(camera.matrixWorldInverse).z;
    const keys = material.transparent ? [1, mesh.renderOrder, -distance] : [0, mesh.renderOrder, material.id, distance];
    items.push({ mesh, material, keys });
  });
  return items.sort((a, b) => a.keys.map((key, i) => key - b.keys[i]).find((difference) => difference) ?? 0);
}

class WebGLRenderer {
  autoClear = true;
  autoClearColor = true;
  autoClearDepth = true;
  toneMapping = THREE.NoToneMapping;
  toneMappingExposure = 1;
  outputColorSpace = revision >= 152 ? THREE.SRGBColorSpace : THREE.LinearSRGBColorSpace;
  capabilities = { isWebGL2: true, maxTextureSize: 16384, maxVertexTextures: 16, getMaxAnisotropy: () => 1 };
  extensions = { get: () => ({}), has: () => true };
  shadowMap = {};
  xr = {};
  debug = {};
  info = { render: {}, memory: {} };
  #size = new Vector2(300, 150);
  #pixelRatio = 1;
  #clearColor = new Color(0);
  #clearAlpha;
  #target = null;
  #loop;
  #lastShownFrame;
  #preservesCanvas;
  #background;

  constructor({ canvas: element = new PageElement(), alpha = false, depth = true, preserveDrawingBuffer = false } = {}) {
    if (renderer) unsupported("a second renderer");
    renderer = this;
    this.domElement = element;
    this.#clearAlpha = alpha ? 0 : 1;
    this.#preservesCanvas = preserveDrawingBuffer;
    canvas.hasDepth = depth;
    this.setSize(element.width ?? 300, element.height ?? 150);
  }

  get encodesSrgb() { return isSrgb(this.outputColorSpace, this.outputEncoding) || this.gammaOutput === true; }
  getSize(result = new Vector2()) { return result.copy(this.#size); }
  getDrawingBufferSize(result = new Vector2()) { return result.set(...canvas.size); }
  getPixelRatio() { return this.#pixelRatio; }
  setPixelRatio(ratio = 1) { this.setDrawingBufferSize(...this.#size, ratio); }
  setSize(width, height) { this.setDrawingBufferSize(width, height, this.#pixelRatio); }
  getRenderTarget() { return this.#target; }
  setRenderTarget(target) { this.#target = target instanceof WebGLRenderTarget ? target : null; }
  getClearColor(result = new Color()) { return result.copy(this.#clearColor); }
  getClearAlpha() { return this.#clearAlpha; }
  setClearAlpha(alpha) { this.#clearAlpha = alpha; }
  setClearColor(color, alpha = 1) { this.#clearColor.set(color); this.#clearAlpha = alpha; }
  clearColor() { this.clear(true, false); }
  clearDepth() { this.clear(false, true); }
  clear(color = true, depth = true) { this.#clear(color, depth, this.#clearColor, this.#clearAlpha); }
  getContext() { return { canvas: this.domElement, drawingBufferWidth: canvas.size[0], drawingBufferHeight: canvas.size[1], getExtension: () => ({}) }; }
  setViewport(...box) { if (String(box.flatMap(numbersOf)) !== String([0, 0, ...this.#size])) unsupported("setViewport()"); }
  setScissorTest(isOn) { if (isOn) unsupported("setScissorTest()"); }
  setScissor() {}
  readRenderTargetPixels() { unsupported("readRenderTargetPixels()"); }
  copyFramebufferToTexture() { unsupported("copyFramebufferToTexture()"); }
  copyTextureToTexture() { unsupported("copyTextureToTexture()"); }
  compile() {}
  dispose() {}

  setDrawingBufferSize(width, height, ratio) {
    const old = String(canvas.size);
    const size = [...this.#size.set(width, height)].map((side) => Math.max(Math.floor(side * ratio), 1));
    this.#pixelRatio = ratio;
    if (String(size) !== old) canvas.resize(...size);
    [this.domElement.width, this.domElement.height] = size;
  }

  setAnimationLoop(draw) {
    cancelAnimationFrame(this.#loop);
    const step = (millis) => {
      this.#loop = requestAnimationFrame(step);
      draw(millis);
    };
    if (draw) this.#loop = requestAnimationFrame(step);
  }

  // Old revisions take the render target as an argument.
  render(scene, camera, target) {
    if (target instanceof WebGLRenderTarget) {
      this.#target = target;
      this.render(scene, camera);
      return this.setRenderTarget(null);
    }
    if (!(scene instanceof Object3D) || !(camera instanceof Camera)) return;
    const { background } = scene;
    const isColor = background instanceof Color;
    if (this.autoClear || isColor) {
      this.#clear(this.autoClearColor, this.autoClearDepth, isColor ? background : this.#clearColor, isColor ? 1 : this.#clearAlpha);
    }
    scene.updateMatrixWorld();
    camera.updateWorldMatrix();
    if (background instanceof Texture) this.#drawBackground(background);
    for (const { mesh, material } of sortedMeshesOf(scene, camera)) {
      mesh.onBeforeRender(this, scene, camera, mesh.geometry, material);
      drawMesh(this.#layer(), mesh, material, camera);
    }
  }

  #drawBackground(map) {
    const material = (this.#background ??= new MeshBasicMaterial({ depthTest: false, depthWrite: false }));
    Object.assign(material, { map, toneMapped: !isSrgb(map.colorSpace, map.encoding) });
    drawMesh(this.#layer(), new Mesh(FULL_SCREEN_PLANE, material), material, new Camera());
  }

  #clear(clearsColor, clearsDepth, color, alpha) {
    const layer = this.#layer();
    const shown = color.inSpace(layer === canvas ? this.outputColorSpace : THREE.NoColorSpace);
    if (!clearsColor && !clearsDepth) return;
    layer.draw({ color: [...shown.clone().multiplyScalar(alpha), alpha], keepsColor: !clearsColor, writesDepth: Boolean(clearsDepth) });
  }

  // A browser clears the canvas before the first drawing of each frame.
  #layer() {
    if (this.#target) return this.#target.layer;
    const frame = String(input.frame);
    if (!this.#preservesCanvas && this.#lastShownFrame !== frame && !(this.autoClear && this.autoClearColor)) canvas.clear([0, 0, 0, 0]);
    this.#lastShownFrame = frame;
    return canvas;
  }
}
