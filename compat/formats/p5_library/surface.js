// What a sketch draws on: the canvas, graphics layers and framebuffers. A Surface holds the drawing state.

const kBlendings = {
  "source-over": "over", copy: "replace", lighter: "add", multiply: "multiply", screen: "screen",
  exclusion: "exclusion", subtract: "subtract", "destination-out": "erase", darken: "min", lighten: "max",
};

// Whatever can be drawn with image(), or given to a sampler.
class Picture extends DomElement {
  filtering = "linear";

  setInterpolation(_minification, magnification) { this.filtering = magnification; }
  asTexture() { return { layer: this.layer }; }

  get(...region) {
    if (region.length === 2) return unsupported("get() of a pixel");
    const [x = 0, y = 0, width = this.width, height = this.height] = region;
    const copy = new Surface(false);
    copy.resizeCanvas(width, height);
    copy.image(this, 0, 0, width, height, x, y, width, height);
    return copy;
  }

  // The rest is for pictures that have a layer.
  setSize(width, height) {
    Object.assign(this, { width, height });
    this.layer.resize(width * this.density, height * this.density);
  }

  pixelDensity(density) {
    if (density === undefined) return this.density;
    this.density = density;
    this.setSize(this.width, this.height);
  }
}

class Framebuffer extends Picture {
  constructor(surface, { width, height, density, format, textureFiltering, depth = true, channels } = {}) {
    super();
    if (channels === "rgb") unsupported("a framebuffer without alpha");
    this.layer = new Layer({ float: "rgba32f", "half-float": "rgba16f" }[format] ?? "rgba8", false);
    Object.assign(this, { surface, usesDepth: depth, density: density ?? surface.density });
    Object.assign(this, { filtering: textureFiltering ?? "linear", defaultCamera: new Camera(this, true) });
    this.setSize(width ?? surface.width, height ?? surface.height);
    if (width === undefined) surface.followers.add(this);
  }

  get color() { return this; }
  get depth() { return unsupported("a framebuffer's depth texture"); }
  createCamera() { return new Camera(this, true); }
  remove() { this.surface.followers.delete(this); }

  resize(width, height) {
    this.remove();
    this.setSize(width, height);
  }

  begin() {
    this.surface.push();
    Object.assign(this.surface.state, { target: this, camera: this.defaultCamera, model: kIdentity });
  }

  end() { this.surface.pop(); }

  draw(callback) {
    this.begin();
    callback();
    this.end();
  }
}

class Surface extends Picture {
  followers = new Set(); // These framebuffers have the surface's size.
  savedStates = [];
  wrap = "clamp";

  constructor(isWebGl, density = 1) {
    super();
    Object.assign(this, { density, width: 100, height: 100, layer: new Layer("rgba8", false) });
    this.setRenderer(isWebGl);
  }

  // Only the canvas and WebGL's layers have their rows in the order of gl_FragCoord.
  setRenderer(isWebGl) {
    const isUpsideDown = !isWebGl && this.layer.index > 0;
    this.usesDepth = this.isWebGl = isWebGl;
    this.layer.isSampledFlipped = !isUpsideDown;
    this.state = {
      target: this, camera: isWebGl ? new Camera(this, false) : flatCamera(this, isUpsideDown), model: kIdentity,
      fill: [1, 1, 1, 1], stroke: [0, 0, 0, 1], strokeWeight: 1, tint: [1, 1, 1, 1], blending: "over",
      rectMode: "corner", ellipseMode: "center", imageMode: "corner", textureMode: "image",
      colorMode: "rgb", colorRanges: kDefaultColorRanges, shader: undefined, texture: undefined,
    };
  }

  setSize(width, height) {
    super.setSize(width, height);
    for (const framebuffer of this.followers) framebuffer.setSize(width, height);
  }

  get _renderer() { return this; }
  get drawingContext() { return unsupported("drawingContext"); }
  getTexture(picture) { return picture; }

  // Gives the shader what p5.js sets before each draw.
  setRendererUniforms(shader, model) {
    const { camera, fill, tint, texture } = this.state;
    const modelView = product(camera.view, model);
    const uniforms = {
      uModelMatrix: () => model, uViewMatrix: () => camera.view, uModelViewMatrix: () => modelView,
      uProjectionMatrix: camera.projection, uModelViewProjectionMatrix: () => product(camera.projection(), modelView),
      uNormalMatrix: () => normalMatrixOf(modelView), uMaterialColor: () => fill, isTexture: () => !!texture,
      uTint: () => tint.map((value) => 255 * value), uSampler: () => texture,
    };
    for (const name in uniforms) if (name in shader.types) shader.setUniform(name, uniforms[name]());
  }

  // p5.js 1 draws a texture with the sketch's shader if that has any sampler. p5.js 2 always uses the shader,
  // except for image().
  activeShader() {
    const { shader, texture } = this.state;
    return shader && (!texture || shader.hasSamplers || isVersion2()) ? shader : undefined;
  }

  // `vertices` are arrays of a position and a texture coordinate, three for each triangle.
  fillTriangles(vertices, local = kIdentity) {
    const { camera, fill, tint, texture, hasNoFill } = this.state;
    if (hasNoFill) return;
    const model = product(this.state.model, local);
    const shader = this.activeShader();
    const covers = input.isTraced && this.isCoveredBy(vertices, model, shader);
    if (!shader) {
      const uniforms = { modelView: product(camera.view, model), projection: camera.projection() };
      const color = premultiplied(texture ? tint : fill);
      return this.submit(vertices, { color, uniforms, covers }, texture && { image: texture });
    }
    this.setRendererUniforms(shader, model);
    this.submit(vertices, { pass: shader.pass, color: fill, uniforms: { ...shader.values }, covers }, shader.images);
  }

  isCoveredBy(vertices, model, shader) {
    if (shader?.ignoresCamera) return true;
    const matrix = product(product(this.state.camera.projection(), this.state.camera.view), model);
    const corners = vertices.map(([x, y, z]) => transformed(matrix, x, y, z, 1));
    const reaches = (xSign, ySign) => corners.some(([x, y, , w]) => Math.min(x * xSign, y * ySign) >= w * 0.9999);
    return reaches(1, 1) && reaches(1, -1) && reaches(-1, 1) && reaches(-1, -1);
  }

  submit(vertices, call, pictures = {}) {
    const { target, blending } = this.state;
    call.textures = {};
    for (const [name, picture] of Object.entries(pictures)) {
      call.textures[name] = { ...picture.asTexture(), filter: picture.filtering, wrap: this.wrap };
    }
    call.blending = blending;
    call.triangles = vertices.flatMap((vertex) => [...vertex, 0, 0, 1]);
    // A depth buffer only matters from the second shape on.
    target.layer.hasDepth ||= target.usesDepth && target.lastDrawnFrame === frames.count;
    target.lastDrawnFrame = frames.count;
    target.layer.draw(call);
  }

  clearTarget(color) {
    this.state.target.layer.clear(color);
    this.state.target.lastDrawnFrame = undefined;
  }

  // Draws a picture or a colour over the whole target, whatever the transform and the camera are.
  cover(state) {
    const { target } = this.state;
    this.push();
    const camera = this.isWebGl ? new Camera(target, target !== this) : this.state.camera;
    Object.assign(this.state, { camera, model: kIdentity, shader: undefined, texture: undefined, hasNoFill: false }, state);
    const corner = this.isWebGl ? -0.5 : 0;
    const { width, height } = target;
    this.fillTriangles(kUnitSquare, placement(corner * width, corner * height, width, height));
    this.pop();
  }
}

const setter = (name) => function (value) { this.state[name] = value; };

// These become methods of Surface.
const surfaceMethods = {
  rectMode: setter("rectMode"),
  ellipseMode: setter("ellipseMode"),
  imageMode: setter("imageMode"),
  textureMode: setter("textureMode"),
  strokeWeight: setter("strokeWeight"),
  imageShader: setter("imageShader"),
  push() { this.savedStates.push({ ...this.state }); },
  pop() { this.state = this.savedStates.pop() ?? this.state; },
  fill(...color) { Object.assign(this.state, { fill: [...this.color(...color)._array], hasNoFill: false, texture: undefined }); },
  noFill() { this.state.hasNoFill = true; },
  stroke(...color) { this.state.stroke = [...this.color(...color)._array]; },
  noStroke() { this.state.stroke = undefined; },
  tint(...color) { this.state.tint = [...this.color(...color)._array]; },
  noTint() { this.state.tint = [1, 1, 1, 1]; },
  texture(picture) { if (picture?.asTexture) Object.assign(this.state, { texture: picture, hasNoFill: false }); },
  resetShader() { this.state.shader = this.state.imageShader = undefined; },
  reset() { this.resetMatrix(); },
  resizeCanvas(width, height) { this.setSize(width, height); },
  createShader: (vertex, fragment) => new Shader(undefined, vertex, fragment),
  createFilterShader: filterShaderOf,
  createFramebuffer(options) { return new Framebuffer(this, options); },
  clear(...color) { this.clearTarget(premultiplied([0, 1, 2, 3].map((i) => color[i] ?? 0))); },

  shader(shader) {
    if (!this.isWebGl) throw new Error("shader() needs a canvas that was created with WEBGL");
    if (!(shader instanceof Shader) && shader !== inert) throw new TypeError("shader() was not given a shader");
    this.state.shader = shader === inert ? undefined : shader;
  },

  textureWrap(across, down = across) {
    if (down !== across) unsupported("textureWrap() with two different modes");
    this.wrap = across;
  },

  blendMode(mode) {
    if (kBlendings[mode]) this.state.blending = kBlendings[mode];
    else if (!this.isWebGl) unsupported(`the blend mode ${mode}`); // WebGL's renderer ignores it too.
  },

  background(...given) {
    if (given[0]?.asTexture) {
      if (this.isWebGl) this.clear();
      return this.cover({ texture: given[0], tint: [1, 1, 1, (given[1] ?? 255) / 255] });
    }
    const color = this.color(...given).levels.map((level) => level / 255);
    if (this.isWebGl || (color[3] === 1 && this.state.blending === "over")) this.clearTarget(premultiplied(color));
    else this.cover({ fill: color });
  },

  filter(kind, parameter = kFilterParameters[kind]) {
    if (kind === "blur") {
      for (const direction of [[1, 0], [0, 1]]) this.filter(blurFilter().setUniform("direction", direction), Math.max(parameter, 1));
      return;
    }
    const shader = kind instanceof Shader ? kind : kFilterResults[kind] && builtInFilter(kind);
    if (!shader) return unsupported(`the filter ${String(kind).toUpperCase()}`);
    const { target } = this.state;
    const { width, height, density } = target;
    const result = (target.filtered ??= new Surface(true).createFramebuffer({ width, height, density }));
    if (result.width !== width || result.height !== height || result.density !== density) {
      result.density = density;
      result.resize(width, height);
    }
    shader.setUniform("tex0", target).setUniform("canvasSize", [width, height]);
    shader.setUniform("texelSize", [1 / (width * density), 1 / (height * density)]);
    if (parameter !== undefined) shader.setUniform("filterParameter", parameter);
    result.surface.wrap = this.wrap;
    result.draw(() => {
      result.surface.clear();
      result.surface.cover({ shader });
    });
    this.clear();
    this.cover({ texture: result, tint: [1, 1, 1, 1], blending: "over" });
  },
};
