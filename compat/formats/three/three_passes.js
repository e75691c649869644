const COPY_MATERIAL = new THREE.ShaderMaterial({
  uniforms: { original: { value: null }, size: { value: [0, 0] } },
  vertexShader: "void main() { gl_Position = vec4(position, 1); }",
  fragmentShader: `uniform sampler2D original;
    uniform vec2 size;
    void main() {
      gl_FragColor = all(lessThan(gl_FragCoord.xy, size)) ? texelFetch(original, ivec2(gl_FragCoord.xy), 0) : vec4(0);
    }`,
  blending: THREE.NoBlending,
});

/** Returns the properties of a THREE.Texture that samples as the channel does. */
function samplingOf(channel) {
  const { enlarged, reduced, level } = nearestFiltersOf(channel);
  const word = (isNearest) => (isNearest ? "Nearest" : "Linear");
  const wrap = { repeat: THREE.RepeatWrapping, mirror: THREE.MirroredRepeatWrapping }[channel.wrap] ?? THREE.ClampToEdgeWrapping;
  return {
    minFilter: THREE[`${word(reduced)}${level === undefined ? "" : `Mipmap${word(level)}`}Filter`],
    magFilter: THREE[`${word(enlarged)}Filter`],
    wrapS: wrap, wrapT: wrap, wrapR: wrap, generateMipmaps: level !== undefined,
  };
}

/** In three.js the filter belongs to the texture. So this holds a texture for each way in which channels sample it. */
class ThreeTexture {
  #variants = new Map();

  /** @param {ThreePasses} passes @param {Source} source */
  constructor(passes, source) {
    Object.assign(this, { passes, size: source.size, isCube: source.shape === "cube" });
    for (const sampling of source.channels.map(samplingOf)) {
      const key = JSON.stringify(sampling);
      if (!this.#variants.has(key)) this.#variants.set(key, (source.pixels ? textureOf : renderTargetOf)(source, sampling));
    }
    /** @type {THREE.Texture[] | THREE.WebGLRenderTarget[]} */
    this.variants = [...this.#variants.values()];
    if (!source.pixels && this.isCube) this.variants.forEach((target) => target.clear(passes.renderer, false, false, false));
    else if (!source.pixels) this.clear();
  }

  /** @returns {THREE.Texture} */
  sampledBy(channel) {
    const variant = this.#variants.get(JSON.stringify(samplingOf(channel)));
    return variant.texture ?? variant;
  }

  upload() {
    for (const texture of this.variants) texture.needsUpdate = true;
  }

  /** @param {?ThreeTexture} other @param {THREE.WebGLRenderTarget[]} targets */
  copy(other, targets = this.variants) {
    COPY_MATERIAL.uniforms.original.value = other?.variants[0].texture ?? null;
    COPY_MATERIAL.uniforms.size.value = other?.size.slice(0, 2) ?? [0, 0];
    for (const target of targets) this.passes.fill(COPY_MATERIAL, target);
  }

  clear() {
    this.copy(null);
  }

  read() {
    const [width, height] = this.size;
    const texels = new Float32Array(4 * width * height);
    this.passes.renderer.readRenderTargetPixels(this.variants[0], 0, 0, width, height, texels);
    return texels;
  }

  dispose() {
    for (const variant of this.variants) variant.dispose();
  }
}

/** @param {Source} source */
function textureOf({ shape, format, pixels, flip = false, size: [width, height, depth] }, sampling) {
  const texture = shape === "cube" ? new THREE.CubeTexture(pixels)
    : shape === "3d" ? new THREE.Data3DTexture(pixels, width, height, depth)
    : pixels instanceof Uint8Array ? new THREE.DataTexture(pixels, width, height)
    : pixels instanceof HTMLVideoElement ? new THREE.VideoTexture(pixels) : new THREE.Texture(pixels);
  return Object.assign(texture, sampling, { format: format === "r8" ? THREE.RedFormat : THREE.RGBAFormat, flipY: flip, unpackAlignment: 1 });
}

/** @param {Source} source */
function renderTargetOf({ shape, format, size: [width, height] }, sampling) {
  const type = { rgba8: THREE.UnsignedByteType, rgba16f: THREE.HalfFloatType, rgba32f: THREE.FloatType }[format];
  const options = { ...sampling, type, depthBuffer: false };
  return shape === "cube" ? new THREE.WebGLCubeRenderTarget(width, options) : new THREE.WebGLRenderTarget(width, height, options);
}

/** Draws the passes with three.js's materials and render targets. */
class ThreePasses extends PassRunner {
  #triangle = new THREE.Mesh(new THREE.BufferGeometry());
  #camera = new THREE.OrthographicCamera();
  #unbound = new THREE.DataTexture(new Uint8Array([0, 0, 0, 255]));
  #output = null;

  /** @param {THREE.WebGLRenderer} renderer @param {any} manifest after loadMedia @param {Record<string, THREE.Material>} materials */
  constructor(renderer, manifest, materials) {
    super(renderer.getContext(), manifest);
    Object.assign(this, { renderer, materials });
    this.#triangle.geometry.setAttribute("position", new THREE.Float32BufferAttribute([-1, -1, 0, 3, -1, 0, -1, 3, 0], 3));
    this.#triangle.frustumCulled = false;
    this.#unbound.needsUpdate = true;
    const readsPointer = ({ uniforms }) => uniforms.iMouse || uniforms.iPointer;
    if (Object.values(materials).some(readsPointer)) this.inputs.followPointer(renderer.domElement);
  }

  /**
   * Draws the next frame onto the canvas, or into a render target, whose texture a mesh can then show.
   * @param {number} seconds
   * @param {?THREE.WebGLRenderTarget} target
   */
  render(seconds, target = null) {
    const { renderer } = this;
    const [oldTarget, { autoClear }, { enabled }] = [renderer.getRenderTarget(), renderer, renderer.xr];
    renderer.autoClear = renderer.xr.enabled = false; // A pixel that a shader discards keeps its colour.
    this.#output = target;
    this.drawFrame(seconds);
    renderer.autoClear = autoClear;
    renderer.xr.enabled = enabled;
    renderer.setRenderTarget(oldTarget);
  }

  constant(name) {
    return this.materials.Image.uniforms[name].value;
  }

  get imageSize() {
    const { width, height } = this.#output ?? this.renderer.domElement;
    return [width, height];
  }

  createTexture(source) {
    return new ThreeTexture(this, source);
  }

  bind(unit, texture, channel) {
    return texture?.sampledBy(channel) ?? this.#unbound;
  }

  drawPass(pass, values, texture, face) {
    const material = this.materials[pass.name];
    for (const [path, value] of values) {
      const [name, member] = path.split(".");
      const uniform = (material.uniforms[name] ??= {});
      if (member) (uniform.value ??= {})[member] = value;
      else uniform.value = value;
    }
    if (!texture) return this.fill(material, this.#output);
    if (texture.isCube) return texture.variants.forEach((target) => this.fill(material, target, face));
    this.fill(material, texture.variants[0]);
    texture.copy(texture, texture.variants.slice(1));
  }

  fill(material, target, face = 0) {
    this.#triangle.material = material;
    this.renderer.setRenderTarget(target, face);
    this.renderer.render(this.#triangle, this.#camera);
  }

  dispose() {
    super.dispose();
    for (const each of [this.#triangle.geometry, this.#unbound, ...Object.values(this.materials)]) each.dispose();
  }
}

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param {{manifest: any, materials: Record<string, THREE.Material>, media: Record<string, URL>}} shader
 */
export async function loadPasses(renderer, { manifest, materials, media }) {
  const loaded = structuredClone(manifest);
  await loadMedia(loaded, (file) => fetchBlob(media[file]));
  return new ThreePasses(renderer, loaded, materials);
}
