// Loads shaders, images, videos and the camera. Loading takes no time, so the result suits both preload() and `await`.

function loaded(value, callback) {
  if (typeof callback === "function") Promise.resolve().then(() => callback(value));
  // The value also acts as a promise of itself, once.
  const then = (...handlers) => (delete value.then, Promise.resolve(value).then(...handlers));
  return Object.defineProperty(value, "then", { value: then, configurable: true });
}

class Media extends Picture {
  // `kind` is "image", "video" or "camera".
  constructor(kind, path) {
    super();
    this.channel = host.addMedia(kind, String(path));
    defineGetter(this, "width", () => mediaSize(this.channel)[0]);
    defineGetter(this, "height", () => mediaSize(this.channel)[1]);
  }

  asTexture() { return { channel: this.channel }; }

  // A side of 0 or AUTO keeps the aspect.
  resize(width, height) {
    const isGiven = (side) => isNumber(side) && side > 0;
    const scale = isGiven(width) ? width / this.width : height / this.height;
    Object.assign(this, { width: isGiven(width) ? width : Math.floor(this.width * scale),
      height: isGiven(height) ? height : Math.floor(this.height * scale) });
    return this;
  }
}

// A video plays in a loop from the start of the shader.
class Video extends Media {
  loadedmetadata = true;

  size(width, height) { return width === undefined ? { width: this.width, height: this.height } : this.resize(width, height); }
  time(seconds) { return seconds === undefined ? input.seconds : (unsupported("seeking in a video"), this); }
  speed(rate = 1) { return rate === 1 || unsupported("a video's speed()"), this; }
  pause() { return unsupported("pausing a video"), this; }
  stop() { return this.pause(); }

  asTexture() {
    if (!this.isMirrored) return super.asTexture();
    const { width, height } = this;
    this.mirror ??= new Surface(false);
    if (this.mirror.width !== width || this.mirror.height !== height) this.mirror.resizeCanvas(width, height);
    const unmirrored = { width, height, filtering: "linear", asTexture: () => ({ channel: this.channel }) };
    this.mirror.clear();
    this.mirror.image(unmirrored, width, 0, -width, height);
    return this.mirror.asTexture();
  }
}
for (const name of ["play", "loop", "noLoop", "autoplay", "volume", "showControls", "hideControls", "onended"]) {
  Video.prototype[name] = function () { return this; };
}

Object.assign(api, {
  loadShader: (vertex, fragment, callback) =>
    loaded(new Shader(undefined, readCode(vertex), readCode(fragment)), callback),
  loadFilterShader: (fragment, callback) => loaded(filterShaderOf(readCode(fragment)), callback),
  loadStrings: (path, callback) => loaded(readCode(path).split(/\r?\n/), callback),
  loadImage: (path, callback) => loaded(new Media("image", path), callback),
  createVideo: (paths, callback) => loaded(new Video("video", [paths].flat()[0]), callback),

  createCapture(...given) {
    const camera = Object.assign(new Video("camera", ""), { isMirrored: given.some((options) => options?.flipped) });
    return loaded(camera, given.at(-1));
  },

  createGraphics(width, height, renderer) {
    const graphics = new Surface(String(renderer).startsWith("webgl"), canvas.density);
    graphics.resizeCanvas(width, height);
    return graphics;
  },

  createImage(width, height) {
    const image = new Surface(false);
    image.resizeCanvas(width, height);
    return image;
  },
});
