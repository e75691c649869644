// Textures, render targets and loaders. Loading takes no time.

// These are the textures of files that the script has made before its first frame.
const mediaTextures = [];

const isSrgb = (space, encoding) => (revision < 162 && encoding !== undefined ? encoding === THREE.sRGBEncoding : space === THREE.SRGBColorSpace);

class Texture {
  isTexture = true;
  version = 0;
  wrapS = THREE.ClampToEdgeWrapping;
  wrapT = THREE.ClampToEdgeWrapping;
  magFilter = THREE.LinearFilter;
  minFilter = THREE.LinearMipmapLinearFilter;
  format = THREE.RGBAFormat;
  type = THREE.UnsignedByteType;
  colorSpace = THREE.NoColorSpace;
  flipY = true;
  generateMipmaps = true;
  offset = new Vector2();
  repeat = new Vector2(1, 1);
  #decoded = {};

  constructor(image = null) {
    this.image = image;
    if (isLoading) mediaTextures.push(this);
  }

  set needsUpdate(isSet) { this.version += +isSet; }
  get source() { return { data: this.image }; }
  clone() { return Object.assign(new this.constructor(), this, { offset: this.offset.clone(), repeat: this.repeat.clone() }); }
  dispose() {}

  // Returns `{channel}` or `{layer}`, or nothing while there is no image.
  storage() {
    const { image } = this;
    const isFlipped = Boolean(this.flipY);
    return image instanceof MediaElement && image.path !== undefined ? { channel: image.channel(isFlipped), isFlipped } : undefined;
  }

  // Returns a texture of a draw call.
  sampled() {
    const storage = this.storage();
    if (!storage) return undefined;
    if (this.wrapS !== this.wrapT) unsupported("a texture whose wrapS and wrapT differ");
    if (this.premultiplyAlpha) unsupported("a texture's premultiplyAlpha");
    const [reduced, level] = lookUp({
      LinearFilter: [false], NearestFilter: [true], LinearMipmapLinearFilter: [false, false], LinearMipmapNearestFilter: [false, true],
      NearestMipmapLinearFilter: [true, false], NearestMipmapNearestFilter: [true, true] }, this.minFilter, "this minFilter");
    const enlarged = this.magFilter === THREE.NearestFilter;
    const sampler = {
      filter: level !== undefined && this.generateMipmaps && !this.image.isMoving ? "mipmap" : reduced && enlarged ? "nearest" : "linear",
      wrap: lookUp({ ClampToEdgeWrapping: "clamp", RepeatWrapping: "repeat", MirroredRepeatWrapping: "mirror" }, this.wrapS, "this wrapS"),
      isStraight: true,
    };
    if (sampler.filter !== "nearest" && (enlarged || reduced || level)) sampler.nearest = [enlarged, reduced, level === true];
    const needsDecoding = isSrgb(this.colorSpace, this.encoding) && this.type === THREE.UnsignedByteType && !this.renderTarget;
    const texels = needsDecoding ? this.#decode(storage) : storage;
    if (texels.layer && sampler.filter === "mipmap") texels.layer.hasMipmaps = true;
    return { ...texels, ...sampler };
  }

  // GL decodes sRGB before it filters, so a layer holds the linear colours.
  #decode(storage) {
    const { width, height, isMoving } = this.image;
    const state = JSON.stringify([storage, width, height, isMoving ? input.frame : this.version]);
    const layer = (this.#decoded.layer ??= new Layer("rgba16f", false));
    if (state !== this.#decoded.state) {
      this.#decoded.state = state;
      layer.resize(width, height);
      const image = { ...storage, filter: "nearest", wrap: "clamp", isStraight: true };
      const { pass } = host.addProgram("", SRGB_DECODER, "{}");
      layer.draw({ pass, color: [1, 1, 1, 1], triangles: [], blending: "replace", uniforms: {}, textures: { encodedImage: image } });
    }
    return { layer };
  }
}

const SRGB_DECODER = `uniform sampler2D encodedImage;
void main() { gl_FragColor = sRGBTransferEOTF(texelFetch(encodedImage, ivec2(gl_FragCoord.xy), 0)); }`;

class VideoTexture extends Texture {
  minFilter = THREE.LinearFilter;
  generateMipmaps = false;
}

const layerFormatOf = (type) => lookUp({ UnsignedByteType: "rgba8", HalfFloatType: "rgba16f", FloatType: "rgba32f" }, type, "this texture type");

class DataTexture extends Texture {
  #layer;
  #uploadedVersion;

  constructor(data = null, width = 1, height = 1, format = THREE.RGBAFormat, type = THREE.UnsignedByteType, mapping,
    wrapS = THREE.ClampToEdgeWrapping, wrapT = wrapS, magFilter = THREE.NearestFilter, minFilter = THREE.NearestFilter) {
    super({ data, width, height });
    Object.assign(this, { format, type, wrapS, wrapT, magFilter, minFilter, flipY: false, generateMipmaps: false });
  }

  storage() {
    const layer = (this.#layer ??= new Layer(layerFormatOf(this.type), false));
    if (this.#uploadedVersion === this.version) return { layer };
    this.#uploadedVersion = this.version;
    const { data, width, height } = this.image;
    // Each of red, green, blue and alpha comes from this component of a texel.
    const parts = lookUp({ RGBAFormat: [0, 1, 2, 3], RGBFormat: [0, 1, 2], RGFormat: [0, 1], RedFormat: [0], LuminanceFormat: [0, 0, 0] },
      this.format, "this texture format");
    if (this.type === THREE.HalfFloatType) unsupported("a DataTexture of half floats");
    const [stride, scale, pixels] = [parts.at(-1) + 1, this.type === THREE.UnsignedByteType ? 255 : 1, []];
    layer.resize(width, height);
    for (let row = 0; row < height; row++) {
      const first = (this.flipY ? height - 1 - row : row) * width;
      for (let texel = first; texel < first + width; texel++) {
        for (let i = 0; i < 4; i++) pixels.push(i < parts.length ? (data?.[stride * texel + parts[i]] ?? 0) / scale : +(i === 3));
      }
    }
    layer.draw({ color: [0, 0, 0, 0], pixels });
    return { layer };
  }
}

class WebGLRenderTarget {
  #layer;

  constructor(width = 1, height = 1, options = {}) {
    const { depthBuffer = true, count = 1, samples = 0, depthTexture, ...settings } = options;
    const given = Object.entries(settings).filter(([, value]) => value !== undefined && value !== null);
    this.texture = Object.assign(new Texture(), { minFilter: THREE.LinearFilter, generateMipmaps: false }, Object.fromEntries(given),
      { renderTarget: this, storage: () => ({ layer: this.layer }) });
    this.depthBuffer = depthBuffer;
    this.setSize(width, height);
    if (count !== 1) unsupported("a render target with several textures");
  }

  get textures() { return [this.texture]; }

  get layer() {
    const size = [this.width, this.height].map((side) => Math.max(Math.floor(side), 1));
    this.#layer ??= new Layer(layerFormatOf(this.texture.type), false);
    this.#layer.hasDepth = Boolean(this.depthBuffer);
    if (String(size) !== String(this.#layer.size)) this.#layer.resize(...size);
    lookUp({ RGBAFormat: true }, this.texture.format, "a render target without four components");
    return this.#layer;
  }

  setSize(width, height) {
    Object.assign(this, { width, height });
    this.texture.image = { width, height };
  }

  clone() {
    const { wrapS, wrapT, magFilter, minFilter, format, type, generateMipmaps } = this.texture;
    const options = { wrapS, wrapT, magFilter, minFilter, format, type, generateMipmaps, depthBuffer: this.depthBuffer };
    return new WebGLRenderTarget(this.width, this.height, options);
  }

  dispose() {}
}

// This is an <img> or a <video>. A video plays in a loop from the start.
class MediaElement extends PageElement {
  #listeners = [];
  readyState = 4;
  HAVE_CURRENT_DATA = 2;
  HAVE_ENOUGH_DATA = 4;

  constructor(kind, path) {
    Object.assign(super(), { kind, isMoving: kind === "video" });
    for (const [axis, names] of [["width", "videoWidth", "naturalWidth"], ["height", "videoHeight", "naturalHeight"]].entries()) {
      for (const name of names) Object.defineProperty(this, name, { get: () => mediaSize(this.channel(true))[axis], set: ignore });
    }
    if (path !== undefined) this.src = path;
  }

  channel(isFlipped) { return host.addMedia(this.kind, this.path, { filter: this.isMoving ? "linear" : "mipmap", wrap: "clamp", isFlipped }); }
  addEventListener(type, listener) { this.#listeners.push({ type, listener }); }
  async play() {}
  load() {}
  pause() { unsupported("pausing a video"); }
  set srcObject(stream) { Object.assign(this, { kind: "camera" }).src = ""; }
  get src() { return this.path; }

  set src(path) {
    this.path = String(path);
    Promise.resolve().then(() => {
      for (const type of this.isMoving ? ["loadedmetadata", "loadeddata", "canplay", "canplaythrough", "playing"] : ["load"]) {
        const listeners = this.#listeners.filter((each) => each.type === type).map((each) => each.listener);
        for (const listener of [...listeners, this["on" + type]]) listener?.call(this, { type, target: this });
      }
    });
  }
}

class LoadingManager {
  constructor(onLoad) {
    this.onLoad = onLoad;
    addEventListener("load", () => this.onLoad?.());
  }
}

// A subclass has open(path).
class Loader {
  path = "";
  setPath(path) { return Object.assign(this, { path }); }
  setCrossOrigin() { return this; }
  async loadAsync(url) { return this.load(url); }

  load(url, onLoad) {
    const result = this.open(this.path + url);
    if (onLoad) Promise.resolve().then(() => onLoad(result));
    return result;
  }
}

class TextureLoader extends Loader {
  open(path) { return new Texture(new MediaElement("image", path)); }
}

class FileLoader extends Loader {
  open(path) { return readCode(path); }
}
