const CUBE_SIDE = 1024;

/** @param {any} manifest */
const channelsOf = (manifest) => manifest.passes.flatMap((pass) => Object.values(pass.channels ?? {}));

/**
 * Loads each channel's file into its `media` property.
 * @param {any} manifest
 * @param {(file: string) => Promise<Blob>} read
 */
async function loadMedia(manifest, read) {
  const decodeImage = async (file, flip) => createImageBitmap(await read(file), {
    imageOrientation: flip ? "flipY" : "from-image", premultiplyAlpha: "none", colorSpaceConversion: "none" });
  const player = async (tag, file) => Object.assign(document.createElement(tag), {
    src: URL.createObjectURL(await read(file)), loop: true, playsInline: true, muted: tag === "video" });
  const loaders = {
    texture: ({ file, flip }) => decodeImage(file, flip),
    cubemap: ({ file, flip }) => Promise.all([0, 1, flip ? 3 : 2, flip ? 2 : 3, 4, 5].map((face) =>
      decodeImage(face ? file.replace(/(_0)?(\.\w+)$/, `_${face}$2`) : file, flip))),
    volume: async ({ file }) => (await read(file)).arrayBuffer(),
    music: ({ file }) => player("audio", file),
    video: ({ file }) => player("video", file),
    webcam: () => Object.assign(document.createElement("video"), { playsInline: true, muted: true }),
  };
  const loaded = new Map();
  await Promise.all(channelsOf(manifest).map(async (channel) => {
    channel.key = channel.pass ?? [channel.type, channel.file, channel.flip, channel.redOnly].join();
    if (!loaded.has(channel.key)) loaded.set(channel.key, loaders[channel.type]?.(channel));
    channel.media = await loaded.get(channel.key);
  }));
}

/** @param {URL | string} url @returns {Promise<Blob>} */
async function fetchBlob(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Cannot load ${url}`);
  return response.blob();
}

/** Returns which of a channel's filters are nearest. Without mipmaps, `level` is undefined. */
function nearestFiltersOf({ filter, nearest = {} }) {
  const { enlarged = filter === "nearest", reduced = filter === "nearest", level = false } = nearest;
  return { enlarged, reduced, level: filter === "mipmap" ? level : undefined };
}

/**
 * What one or more channels show.
 * @typedef {object} Source
 * @property {"2d" | "3d" | "cube"} shape
 * @property {"r8" | "rgba8" | "rgba16f" | "rgba32f"} format
 * @property {number[]} size is zero while there is nothing to show
 * @property {any[]} channels are those that read it, each with its own filter and wrap
 * @property {any} [pixels] is a bitmap, six of them, bytes or a video. A buffer has none.
 * @property {() => void} [update] brings `pixels` and `size` up to date
 */

/**
 * Runs the passes of a manifest by Shadertoy's rules. A subclass does the drawing, and has these members:
 *
 *   imageSize                                 the width and height of the final image
 *   createTexture(source)                     returns an object with upload(), copy(other), clear(), read(), dispose()
 *   bind(unit, texture, channel)              returns the value for the sampler uniform
 *   drawPass(pass, uniforms, texture, face)   draws into the texture, or without one into the final image
 */
class PassRunner {
  #lifetime = new AbortController();
  #sources = new Map();
  #frame = -1;
  #lastSeconds = Infinity;
  #rate = { value: 60, seconds: 0, frames: 0 };

  /** @param {WebGL2RenderingContext} gl @param {any} manifest after loadMedia */
  constructor(gl, manifest) {
    const channels = channelsOf(manifest);
    const hasSound = [...manifest.passes, ...channels].some(({ type }) => type === "sound" || type === "music");
    this.manifest = manifest;
    this.inputs = new Inputs(this.#lifetime.signal);
    this.playback = new Playback(hasSound, this.#lifetime.signal);
    this.readsKeys = channels.some(({ type }) => type === "keyboard");
    /** Whether a frame depends on the one before. */
    this.hasFeedback = manifest.passes.some((pass, index) => Object.values(pass.channels ?? {}).some((channel) =>
      manifest.passes.slice(index).some(({ name }) => name === channel.pass)));

    if (manifest.passes.length > 1 && !gl.getExtension("EXT_color_buffer_float")) {
      throw new Error("This browser cannot draw into buffers of floats.");
    }
    const filtersFloats = gl.getExtension("OES_texture_float_linear");
    for (const key of new Set(channels.map((channel) => channel.key))) {
      const readers = channels.filter((channel) => channel.key === key);
      const source = { shape: "2d", size: [0, 0, 0], channels: readers, ...this.#describe(readers[0]) };
      if (source.format === "rgba32f" && !filtersFloats && readers.some(({ filter }) => filter !== "nearest")) {
        source.format = "rgba16f";
        console.warn(`${key} holds 16-bit floats here, so the image may differ.`);
      }
      this.#sources.set(key, source);
    }
    if (this.readsKeys) this.inputs.followKeys(gl.canvas);
  }

  /** Draws every pass. While the playback is paused, iFrame stands still. @param {number} seconds */
  drawFrame(seconds) {
    const elapsed = seconds - this.#lastSeconds;
    const rate = this.#rate;
    this.#lastSeconds = seconds;
    if (this.playback.isPlaying || this.#frame < 0) this.#frame++;
    if (elapsed > 0) Object.assign(rate, { seconds: rate.seconds + elapsed, frames: rate.frames + 1 });
    if (rate.seconds > 0.5) this.#rate = { value: rate.frames / rate.seconds, seconds: 0, frames: 0 };
    this.beginFrame();
    const values = {
      iTime: seconds, iTimeDelta: elapsed > 0 ? elapsed : 1 / 60, iFrame: this.#frame, iFrameRate: this.#rate.value,
      iDate: dateNow(), iMouse: this.inputs.mouse, iPointer: this.inputs.pointer };
    for (const { name } of this.manifest.passes) this.draw(name, seconds, values);
  }

  /** Takes this frame's input, and brings each texture up to date. */
  beginFrame() {
    this.inputs.nextFrame(this.imageSize);
    for (const source of this.#sources.values()) {
      const before = source.size.join();
      source.update?.();
      if (source.size[0] === 0) continue;
      const isNew = !source.front || source.size.join() !== before;
      for (const side of source.pixels ? ["front"] : ["front", "back"]) {
        const old = source[side];
        if (isNew) source[side] = this.createTexture(source);
        if (source.pixels && (isNew || source.update)) source[side].upload();
        if (source.isPersistent === false) source[side].clear();
        if (isNew && old && source.isPersistent) source[side].copy(old); // It keeps its bottom left part.
        if (isNew) old?.dispose();
      }
    }
  }

  /**
   * @param {string} name of a pass
   * @param {number} seconds
   * @param {Record<string, number | number[]>} values for uniforms, besides the sizes and those of the channels
   */
  draw(name, seconds, values = {}) {
    const pass = this.manifest.passes.find((each) => each.name === name);
    const target = this.#sources.get(name);
    if (pass.type === "image") {
      this.drawPass(pass, this.#uniformsOf(pass, values));
    } else if (pass.type === "sound") {
      this.playback.playSound(seconds, (first) => this.#drawSound(pass, values, first));
    } else if (target) {
      for (let iFace = 0; iFace < (target.shape === "cube" ? 6 : 1); iFace++) {
        this.drawPass(pass, this.#uniformsOf(pass, { ...values, iResolution: target.size, iFace }), target.back, iFace);
      }
      [target.front, target.back] = [target.back, target.front];
    }
  }

  /** Returns the value of one of the shader's own uniforms. */
  constant(name) {
    return this.manifest.uniforms[name];
  }

  /** Clears the buffers, and restarts iFrame, audio and video. */
  rewind() {
    this.#frame = -1;
    this.#lastSeconds = Infinity;
    this.#deleteTextures();
    this.playback.rewind();
  }

  /** Frees the textures, stops audio and video, and stops listening to events. */
  dispose() {
    this.#deleteTextures();
    this.#lifetime.abort();
  }

  #deleteTextures() {
    for (const source of this.#sources.values()) {
      for (const texture of [source.front, source.back]) texture?.dispose();
      source.front = source.back = undefined;
    }
  }

  /** @returns {Partial<Source>} */
  #describe({ type, pass: name, file, media, flip, redOnly }) {
    const format = redOnly ? "r8" : "rgba8";
    if (name === "Cube A") return { shape: "cube", format: "rgba16f", size: [CUBE_SIDE, CUBE_SIDE, 1] };
    if (type === "pass") {
      const pass = this.manifest.passes.find((each) => each.name === name) ?? {};
      const valueOf = (variable) => this.imageSize[["WIDTH", "HEIGHT"].indexOf(variable)] ?? [this.constant(variable)].flat()[0];
      const whole = (side) => (Number.isFinite(side) ? Math.max(Math.floor(side), 1) : 1);
      const sizeNow = () => [pass.width, pass.height].map((formula, axis) =>
        (formula ? whole(SIZE_FORMULAS[formula](valueOf)) : this.imageSize[axis]));
      return { format: pass.format ?? "rgba32f", isPersistent: pass.persistent ?? true, update() { this.size = [...sizeNow(), 1]; } };
    }
    if (type === "texture") return { format, pixels: media, size: [media.width, media.height, 1] };
    if (type === "cubemap") return { shape: "cube", format, pixels: media, size: [media[0].width, media[0].height, 1] };
    if (type === "volume") {
      const [width, height, depth] = new Uint32Array(media, 4, 3);
      const isRed = new Uint8Array(media)[16] === 1;
      return { shape: "3d", format: isRed ? "r8" : "rgba8", pixels: new Uint8Array(media, 20), size: [width, height, depth] };
    }
    if (type === "keyboard") return { format: "r8", pixels: this.inputs.keys, size: [256, 3, 1], update() {} };
    if (type === "webcam") this.playback.openCamera(media);
    else if (media) this.playback.play(media, file);
    if (type === "music" || type === "microphone") {
      const analyser = this.playback.listenTo(media);
      const pixels = new Uint8Array(512 * 2);
      const update = () => {
        if (!this.playback.isPlaying) return;
        analyser.getByteFrequencyData(pixels.subarray(0, 512));
        analyser.getByteTimeDomainData(pixels.subarray(512));
      };
      return { format: "r8", pixels, size: [512, 2, 1], player: media, update };
    }
    return {
      format, flip, pixels: media, player: type === "video" ? media : undefined,
      update() { if (media.readyState >= media.HAVE_CURRENT_DATA) this.size = [media.videoWidth, media.videoHeight, 1]; },
    };
  }

  /** Binds the pass's channels. @returns {Map<string, any>} the value of each uniform */
  #uniformsOf(pass, values) {
    const { imageSize } = this;
    const uniforms = new Map(Object.entries({ iResolution: [...imageSize, 1], iWindowSize: imageSize, ...values }));
    const [sizes, times] = [[], []];
    const count = Math.max(4, ...Object.keys(pass.channels ?? {}).map((name) => Number(name.slice("iChannel".length)) + 1));
    for (let unit = 0; unit < count; unit++) {
      const channel = pass.channels?.[`iChannel${unit}`];
      const source = this.#sources.get(channel?.key);
      const size = source && channel.type !== "cubemap" ? source.size : [0, 0, 0];
      sizes.push(...size);
      times.push(source?.player?.currentTime ?? 0);
      uniforms.set(`iChannel${unit}`, this.bind(unit, source?.front, channel));
      uniforms.set(`iCh${unit}.size`, size).set(`iCh${unit}.time`, times[unit]).set(`iCh${unit}.loaded`, source ? 1 : 0);
    }
    uniforms.set("iChannelResolution", sizes).set("iChannelTime", times);
    for (const [name, value] of Object.entries(this.manifest.uniforms ?? {})) {
      const given = typeof value === "string" ? uniforms.get(value) : value;
      if (given !== undefined) uniforms.set(name, given);
    }
    return uniforms;
  }

  #drawSound(pass, values, firstSample) {
    const channels = [{ filter: "nearest" }];
    const texture = this.createTexture({ shape: "2d", format: "rgba32f", size: [SOUND_SIDE, SOUND_SIDE, 1], channels });
    const offsets = { iSampleOffset: firstSample, iTimeOffset: firstSample / SAMPLE_RATE };
    this.drawPass(pass, this.#uniformsOf(pass, { ...values, ...offsets }), texture, 0);
    const texels = texture.read();
    texture.dispose();
    return texels;
  }
}
