// What three.js keeps in its folder of add-ons, and the panels that scripts often use with it.

class Pass {
  enabled = true;
  needsSwap = true;
  clear = false;
  renderToScreen = false;
  setSize() {}
  dispose() {}
}

class FullScreenQuad {
  #camera = new OrthographicCamera(-1, 1, 1, -1, 0, 1);
  #mesh = new Mesh(FULL_SCREEN_PLANE, null);
  constructor(material) { this.material = material; }
  render(renderer) { renderer.render(Object.assign(this.#mesh, { material: this.material }), this.#camera); }
  dispose() {}
}

const sharedQuad = new FullScreenQuad();

// Draws a material over a render target, and leaves the renderer's own target as it was.
function fillTarget(renderer, material, target) {
  const old = renderer.getRenderTarget();
  renderer.setRenderTarget(target);
  Object.assign(sharedQuad, { material }).render(renderer);
  renderer.setRenderTarget(old);
}

class ShaderPass extends Pass {
  constructor(shader, textureID = "tDiffuse") {
    super();
    // A shader that is not supported has been named already, and is left out.
    const { uniforms, defines, vertexShader, fragmentShader } = isUnknown(shader) ? { ...CopyShader, uniforms: {} } : shader;
    this.enabled = !isUnknown(shader);
    this.material = shader instanceof ShaderMaterial ? shader
      : new ShaderMaterial({ uniforms: UniformsUtils.clone(uniforms), defines: { ...defines }, vertexShader, fragmentShader });
    Object.assign(this, { textureID, uniforms: this.enabled ? this.material.uniforms : shader.uniforms });
  }

  render(renderer, writeBuffer, readBuffer) {
    if (this.uniforms[this.textureID]) this.uniforms[this.textureID].value = readBuffer.texture;
    fillTarget(renderer, this.material, this.renderToScreen ? null : writeBuffer);
  }
}

const filterShaderOf = (statements) => ({
  uniforms: { tDiffuse: { value: null }, opacity: { value: 1 } },
  vertexShader: UV_VERTEX_SHADER,
  fragmentShader: `uniform sampler2D tDiffuse;
uniform float opacity;
varying vec2 vUv;
void main() {
  gl_FragColor = opacity * texture2D(tDiffuse, vUv);
${statements}
}`,
});

const CopyShader = filterShaderOf("");
const GammaCorrectionShader = filterShaderOf("gl_FragColor = sRGBTransferOETF(gl_FragColor);");

class OutputPass extends ShaderPass {
  constructor() {
    super(filterShaderOf("#include <tonemapping_fragment>\n#include <colorspace_fragment>"));
    this.material.convertsInTargets = true;
  }
}

class RenderPass extends Pass {
  needsSwap = false;
  clear = true;

  constructor(scene, camera, ...overrides) {
    Object.assign(super(), { scene, camera });
    if (overrides.some(Boolean)) unsupported("a RenderPass with a material or a colour of its own");
  }

  render(renderer, writeBuffer, readBuffer) {
    const { autoClear } = renderer;
    renderer.autoClear = this.clear;
    renderer.setRenderTarget(this.renderToScreen ? null : readBuffer);
    renderer.render(this.scene, this.camera);
    renderer.autoClear = autoClear;
  }
}

class EffectComposer {
  passes = [];
  renderToScreen = true;
  #clock = new Clock();
  #pixelRatio;
  #size;

  constructor(renderer, target) {
    this.#pixelRatio = target ? 1 : renderer.getPixelRatio();
    this.#size = target ? [target.width, target.height] : [...renderer.getSize()];
    target ??= new WebGLRenderTarget(...this.#pixels(), { type: revision < 153 ? THREE.UnsignedByteType : THREE.HalfFloatType });
    Object.assign(this, { renderer, renderTarget1: target, renderTarget2: target.clone() });
    [this.writeBuffer, this.readBuffer] = [this.renderTarget1, this.renderTarget2];
  }

  #pixels() { return this.#size.map((side) => side * this.#pixelRatio); }
  swapBuffers() { [this.readBuffer, this.writeBuffer] = [this.writeBuffer, this.readBuffer]; }
  addPass(pass) { this.insertPass(pass, this.passes.length); }
  removePass(pass) { this.passes = this.passes.filter((each) => each !== pass); }
  setPixelRatio(ratio) { this.#pixelRatio = ratio; this.setSize(...this.#size); }
  dispose() {}

  insertPass(pass, index) {
    this.passes.splice(index, 0, pass);
    pass.setSize(...this.#pixels());
  }

  setSize(width, height) {
    this.#size = [width, height];
    for (const each of [this.renderTarget1, this.renderTarget2, ...this.passes]) each.setSize(...this.#pixels());
  }

  render(seconds = this.#clock.getDelta()) {
    const old = this.renderer.getRenderTarget();
    const passes = this.passes.filter((pass) => !isUnknown(pass) && pass.enabled);
    for (const pass of passes) {
      pass.renderToScreen = this.renderToScreen && pass === passes.at(-1);
      pass.render(this.renderer, this.writeBuffer, this.readBuffer, seconds);
      if (pass.needsSwap) this.swapBuffers();
    }
    this.renderer.setRenderTarget(old);
  }
}

class GPUComputationRenderer {
  variables = [];
  currentTextureIndex = 0;
  #type = THREE.FloatType;
  #copy = new ShaderMaterial(CopyShader).clone();

  constructor(width, height, renderer) { Object.assign(this, { width, height, renderer }); }
  setDataType(type) { this.#type = type; return this; }
  setVariableDependencies(variable, dependencies) { variable.dependencies = dependencies; }
  getCurrentRenderTarget(variable) { return variable.renderTargets[this.currentTextureIndex]; }
  getAlternateRenderTarget(variable) { return variable.renderTargets[1 - this.currentTextureIndex]; }
  doRenderTarget(material, target) { fillTarget(this.renderer, material, target); }
  dispose() {}

  createTexture() {
    return new DataTexture(new Float32Array(4 * this.width * this.height), this.width, this.height, THREE.RGBAFormat, THREE.FloatType);
  }

  // Here it is a uniform, so that the shader is the same for every size of the window.
  addResolutionDefine(material) {
    material.declarations = "uniform vec2 resolution;\n";
    material.uniforms.resolution = { value: [this.width, this.height] };
  }

  createShaderMaterial(fragmentShader, uniforms) {
    const material = new ShaderMaterial({ uniforms, fragmentShader });
    this.addResolutionDefine(material);
    return material;
  }

  createRenderTarget(width, height, wrapS, wrapT, minFilter, magFilter) {
    return new WebGLRenderTarget(width || this.width, height || this.height, {
      wrapS, wrapT, minFilter: minFilter || THREE.NearestFilter, magFilter: magFilter || THREE.NearestFilter, type: this.#type });
  }

  addVariable(name, fragmentShader, initialValueTexture) {
    this.variables.push({ name, initialValueTexture, material: this.createShaderMaterial(fragmentShader), dependencies: null });
    return this.variables.at(-1);
  }

  renderTexture(texture, target) {
    this.#copy.uniforms.tDiffuse.value = texture;
    this.doRenderTarget(this.#copy, target);
  }

  init() {
    for (const variable of this.variables) {
      const { wrapS, wrapT, minFilter, magFilter, material, dependencies } = variable;
      variable.renderTargets = [0, 1].map(() => this.createRenderTarget(0, 0, wrapS, wrapT, minFilter, magFilter));
      for (const target of variable.renderTargets) this.renderTexture(variable.initialValueTexture, target);
      for (const { name } of dependencies ?? []) material.declarations += `uniform sampler2D ${name};\n`;
    }
    return null;
  }

  compute() {
    for (const variable of this.variables) {
      for (const other of variable.dependencies ?? []) {
        variable.material.uniforms[other.name] = { value: this.getCurrentRenderTarget(other).texture };
      }
      this.doRenderTarget(variable.material, this.getAlternateRenderTarget(variable));
    }
    this.currentTextureIndex = 1 - this.currentTextureIndex;
  }
}

// The camera looks at the target, as it does before the first drag.
class OrbitControls {
  target = new Vector3();

  constructor(object) {
    this.object = object;
    this.update();
    unsupported("dragging with OrbitControls");
  }

  update() { this.object.lookAt(this.target); }
  addEventListener() {}
  listenToKeyEvents() {}
  saveState() {}
  dispose() {}
}
