// Wires fragment shaders as a manifest says, by ShaderToy's rules: buffers, textures, keyboard, video and sound.
// The caller compiles the programs and keeps the clock. This script is part of mainimage, under the MIT licence.

const CUBE_SIDE = 1024;
const SAMPLE_RATE = 44100;
const SOUND_SIDE = 512; // A block of sound has this many rows of as many samples.

/**
 * Decodes what the channels show, and leaves it in their `media`.
 * @param {any} manifest
 * @param {(file: string) => Promise<Blob>} read
 */
async function loadMedia(manifest, read) {
  const picture = async (file, flip) => createImageBitmap(await read(file), {
    imageOrientation: flip ? "flipY" : "from-image", premultiplyAlpha: "none", colorSpaceConversion: "none" });
  const player = async (tag, file) => Object.assign(document.createElement(tag), {
    src: URL.createObjectURL(await read(file)), loop: true, playsInline: true, muted: tag === "video" });
  const loaders = {
    texture: ({ file, flip }) => picture(file, flip),
    cubemap: ({ file, flip }) => Promise.all([0, 1, flip ? 3 : 2, flip ? 2 : 3, 4, 5].map((face) =>
      picture(face ? file.replace(/(_0)?(\.\w+)$/, `_${face}$2`) : file, flip))),
    volume: async ({ file }) => (await read(file)).arrayBuffer(),
    music: ({ file }) => player("audio", file),
    video: ({ file }) => player("video", file),
    webcam: () => Object.assign(document.createElement("video"), { playsInline: true, muted: true }),
  };
  const loaded = new Map();
  await Promise.all(manifest.passes.flatMap((pass) => Object.values(pass.channels ?? {})).map(async (channel) => {
    channel.key = channel.pass ?? [channel.type, channel.file, channel.flip, channel.redOnly].join();
    if (!loaded.has(channel.key)) loaded.set(channel.key, loaders[channel.type]?.(channel));
    channel.media = await loaded.get(channel.key);
  }));
}

class Passes {
  /** @param {WebGL2RenderingContext} gl @param {any} manifest after loadMedia */
  constructor(gl, manifest) {
    Object.assign(this, { gl, manifest, sources: new Map(), uniforms: new Map(), players: [], blocks: new Map() });
    const channels = manifest.passes.flatMap((pass) => Object.values(pass.channels ?? {}));
    if (manifest.passes.length > 1 && !gl.getExtension("EXT_color_buffer_float")) {
      throw new Error("This browser cannot draw into buffers of floats.");
    }
    const isFiltered = channels.some(({ pass, filter }) => pass && filter !== "nearest");
    this.bufferFormat = gl.getExtension("OES_texture_float_linear") || !isFiltered ? gl.RGBA32F : gl.RGBA16F;
    if (this.bufferFormat !== gl.RGBA32F) console.warn("Buffers hold 16-bit floats here, so the picture may differ.");
    this.framebuffer = gl.createFramebuffer();
    this.triangle = gl.createVertexArray();
    this.corners = gl.createBuffer();
    this.keys = new Uint8Array(256 * 3); // Rows: held, just pressed, toggled.

    this.keepingState(() => {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.corners);
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([0, 0, 2, 0, 0, 2]), gl.STATIC_DRAW);
      for (const channel of channels) {
        channel.sampler = this.makeSampler(channel);
        const hasMipmaps = channels.some((other) => other.key === channel.key && other.filter === "mipmap");
        if (!this.sources.has(channel.key)) this.sources.set(channel.key, this.makeSource(channel, hasMipmaps));
      }
    });
    for (const type of ["keydown", "keyup"]) addEventListener(type, (event) => this.noteKey(event));
    addEventListener("blur", () => this.keys.fill(0, 0, 512));
    // A browser plays sound only after the user has done something.
    for (const type of ["pointerup", "keydown"]) addEventListener(type, () => this.setPlaying(this.isPlaying));
    this.setPlaying(true);
  }

  /**
   * Runs a pass with the program that is in use.
   * @param {string} name
   * @param {number} seconds
   * @param {Record<string, number[]>} values for uniforms, besides those of the channels
   */
  draw(name, seconds, values = {}) {
    const { gl } = this;
    const pass = this.manifest.passes.find((each) => each.name === name);
    const target = this.sources.get(name);
    if (!target && pass.type !== "image" && pass.type !== "sound") return; // Nothing reads it.
    const program = gl.getParameter(gl.CURRENT_PROGRAM);
    this.keepingState(() => {
      for (const source of this.sources.values()) source.fit?.();
      const [width, height] = target?.size ?? [gl.drawingBufferWidth, gl.drawingBufferHeight];
      this.setUniforms(program, { ...values, ...this.bindChannels(pass), ...(target && { iResolution: target.size }) });
      const corner = gl.getAttribLocation(program, "aPosition");
      gl.bindBuffer(gl.ARRAY_BUFFER, this.corners);
      gl.enableVertexAttribArray(corner);
      gl.vertexAttribPointer(corner, 2, gl.FLOAT, false, 0, 0);
      if (pass.type === "sound") return this.playSound(program, seconds);

      gl.viewport(0, 0, width, height);
      for (let face = 0; face < (pass.type === "cubemap" ? 6 : 1); face++) {
        this.attach(target?.back, pass.type === "cubemap" ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : gl.TEXTURE_2D);
        if (pass.type === "cubemap") this.setUniforms(program, { iFace: [face] });
        gl.drawArrays(gl.TRIANGLES, 0, 3);
      }
      if (!target) return this.keys.fill(0, 256, 512);
      [target.front, target.back] = [target.back, target.front];
      gl.bindTexture(target.type, target.front);
      if (target.hasMipmaps) gl.generateMipmap(target.type);
    });
  }

  /** Clears the buffers, and starts songs and films again. */
  rewind() {
    for (const source of this.sources.values()) source.size = source.fit ? [0, 0, 1] : source.size;
    for (const player of this.players) player.currentTime = 0;
    this.stopSound();
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    for (const player of this.players) isPlaying ? player.play().catch(() => {}) : player.pause();
    if (isPlaying) this.audio?.resume();
    else this.stopSound();
  }

  /** Leaves the context as it was, since a library such as p5.js may draw with it too. */
  keepingState(work) {
    const { gl } = this;
    const features = [gl.BLEND, gl.DEPTH_TEST, gl.STENCIL_TEST].filter((feature) => gl.isEnabled(feature));
    const packing = [gl.UNPACK_ALIGNMENT, gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL];
    const packed = packing.map((setting) => gl.getParameter(setting));
    features.forEach((feature) => gl.disable(feature));
    packing.forEach((setting, i) => gl.pixelStorei(setting, i ? 0 : 1));
    gl.bindVertexArray(this.triangle);
    work();
    gl.bindVertexArray(null);
    this.attach(null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    for (let unit = 0; unit < 4; unit++) gl.bindSampler(unit, null);
    packing.forEach((setting, i) => gl.pixelStorei(setting, packed[i]));
    features.forEach((feature) => gl.enable(feature));
  }

  attach(texture, part = this.gl.TEXTURE_2D) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, texture ? this.framebuffer : null);
    if (texture) gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, part, texture, 0);
  }

  makeSampler({ filter, wrap, nearest }) {
    const { gl } = this;
    const sampler = gl.createSampler();
    const word = (isNearest) => (isNearest || filter === "nearest" ? "NEAREST" : "LINEAR");
    const levels = filter === "mipmap" ? `_MIPMAP_${word(nearest?.level)}` : "";
    gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl[word(nearest?.reduced) + levels]);
    gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, gl[word(nearest?.enlarged)]);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
      gl.samplerParameteri(sampler, axis, { repeat: gl.REPEAT, mirror: gl.MIRRORED_REPEAT }[wrap] ?? gl.CLAMP_TO_EDGE);
    }
    return sampler;
  }

  /** A texture, in `front`, with its `size`. One that changes has an `update`, and a buffer has a `fit`. */
  makeSource(channel, hasMipmaps) {
    const { gl } = this;
    const { media } = channel;
    const isCube = channel.type === "cubemap" || channel.pass === "Cube A";
    const type = isCube ? gl.TEXTURE_CUBE_MAP : channel.type === "volume" ? gl.TEXTURE_3D : gl.TEXTURE_2D;
    const source = { type, hasMipmaps, front: gl.createTexture(), size: [0, 0, 0] };
    const formats = (isRed) => (isRed ? [gl.R8, gl.RED] : [gl.RGBA8, gl.RGBA]);
    const show = (picture, part = type) => gl.texImage2D(part, 0, ...formats(channel.redOnly), gl.UNSIGNED_BYTE, picture);
    const showRows = (bytes, width) => {
      source.size = [width, bytes.length / width, 1];
      gl.texImage2D(type, 0, gl.R8, width, source.size[1], 0, gl.RED, gl.UNSIGNED_BYTE, bytes);
    };
    gl.bindTexture(type, source.front);
    if (channel.type === "pass") {
      source.fit = () => this.fitTarget(source);
    } else if (channel.type === "texture") {
      source.size = [media.width, media.height, 1];
      show(media);
    } else if (channel.type === "cubemap") {
      media.forEach((face, i) => show(face, gl.TEXTURE_CUBE_MAP_POSITIVE_X + i));
    } else if (channel.type === "volume") {
      const [internal, external] = formats(new Uint8Array(media)[16] === 1);
      source.size = [...new Uint32Array(media, 4, 3)];
      gl.texImage3D(type, 0, internal, ...source.size, 0, external, gl.UNSIGNED_BYTE, new Uint8Array(media, 20));
    } else if (channel.type === "keyboard") {
      source.update = () => showRows(this.keys, 256);
    } else if (channel.type === "music" || channel.type === "microphone") {
      const analyser = this.listenTo(media);
      const rows = new Uint8Array(512 * 2);
      source.update = () => {
        analyser.getByteFrequencyData(rows.subarray(0, 512));
        analyser.getByteTimeDomainData(rows.subarray(512));
        showRows(rows, 512);
      };
    } else {
      if (channel.type === "webcam") this.askFor({ video: { width: 1280, height: 720 } }, (stream) => {
        media.srcObject = stream;
        media.play();
      });
      source.update = () => {
        if (media.readyState < media.HAVE_CURRENT_DATA) return;
        source.size = [media.videoWidth, media.videoHeight, 1];
        gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, channel.flip ?? false);
        show(media);
        gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
        if (hasMipmaps) gl.generateMipmap(type);
      };
    }
    if (channel.type === "music" || channel.type === "video") this.players.push((source.player = media));
    if (hasMipmaps && !source.fit && !source.update) gl.generateMipmap(type);
    return source;
  }

  /** A buffer has the canvas's size, and keeps its bottom left part when that changes. */
  fitTarget(target) {
    const { gl } = this;
    const isCube = target.type === gl.TEXTURE_CUBE_MAP;
    const size = isCube ? [CUBE_SIDE, CUBE_SIDE] : [gl.drawingBufferWidth, gl.drawingBufferHeight];
    if (size.every((side, i) => side === target.size[i])) return;
    const levels = target.hasMipmaps ? 1 + Math.floor(Math.log2(Math.max(...size))) : 1;
    for (const side of ["front", "back"]) {
      const texture = gl.createTexture();
      gl.bindTexture(target.type, texture);
      gl.texStorage2D(target.type, levels, isCube ? gl.RGBA16F : this.bufferFormat, ...size);
      if (target.size[0] > 0) {
        this.attach(target[side]);
        gl.copyTexSubImage2D(target.type, 0, 0, 0, 0, 0, ...size.map((each, i) => Math.min(each, target.size[i])));
      }
      gl.deleteTexture(target[side] ?? null);
      target[side] = texture;
    }
    target.size = [...size, 1];
  }

  /** @returns {Record<string, number[]>} what the uniforms say of the channels */
  bindChannels(pass) {
    const { gl } = this;
    const values = { iChannelResolution: [], iChannelTime: [] };
    for (let unit = 0; unit < 4; unit++) {
      const channel = pass.channels?.[`iChannel${unit}`];
      const source = this.sources.get(channel?.key);
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(source?.type ?? gl.TEXTURE_2D, source?.front ?? null);
      gl.bindSampler(unit, channel?.sampler ?? null);
      if (source?.update && !source.isFresh) source.update();
      if (source) source.isFresh = true;
      values[`iChannel${unit}`] = [unit];
      values[`iCh${unit}.loaded`] = [source ? 1 : 0];
      values.iChannelResolution.push(...(values[`iCh${unit}.size`] = source?.size ?? [0, 0, 0]));
      values.iChannelTime.push(...(values[`iCh${unit}.time`] = [source?.player?.currentTime ?? 0]));
    }
    if (pass.type === "image") for (const source of this.sources.values()) source.isFresh = false;
    return values;
  }

  /** Sets each uniform that the manifest or `values` has numbers for. */
  setUniforms(program, values) {
    if (!this.uniforms.has(program)) this.uniforms.set(program, this.listUniforms(program));
    for (const { name, set } of this.uniforms.get(program)) {
      const given = this.manifest.uniforms?.[name] ?? name;
      const numbers = typeof given === "string" ? values[given] : [given].flat();
      if (Array.isArray(numbers)) set(numbers);
    }
  }

  listUniforms(program) {
    const { gl } = this;
    const setters = new Map();
    for (const [base, letters] of Object.entries({ FLOAT: "f", BOOL: "f", INT: "i", UNSIGNED_INT: "ui" })) {
      for (const n of [1, 2, 3, 4]) setters.set(gl[n > 1 ? `${base}_VEC${n}` : base], [n, `uniform${n}${letters}v`]);
    }
    for (const n of [2, 3, 4]) setters.set(gl[`FLOAT_MAT${n}`], [n * n, `uniformMatrix${n}fv`, false]);
    return Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, index) => {
      const { name, type, size } = gl.getActiveUniform(program, index);
      const [count, setter, ...more] = setters.get(type) ?? [1, "uniform1iv"];
      const location = gl.getUniformLocation(program, name);
      const set = (numbers) => gl[setter](location, ...more, Array.from({ length: count * size }, (_, i) => numbers[i] ?? 0));
      return { name: name.replace(/\[0\]$/, ""), set };
    });
  }

  noteKey({ type, keyCode, repeat }) {
    if (repeat || keyCode > 255) return;
    this.keys[keyCode] = this.keys[256 + keyCode] = type === "keydown" ? 255 : 0;
    if (type === "keydown") this.keys[512 + keyCode] ^= 255;
  }

  askFor(device, use) {
    navigator.mediaDevices?.getUserMedia(device).then(use, console.warn);
  }

  /** An analyser of a song, or else of the microphone. */
  listenTo(song) {
    const audio = (this.audio ??= new AudioContext());
    const analyser = audio.createAnalyser();
    if (song) audio.createMediaElementSource(song).connect(analyser).connect(audio.destination);
    else this.askFor({ audio: true }, (stream) => audio.createMediaStreamSource(stream).connect(analyser));
    return analyser;
  }

  /** Keeps the sound a second ahead of the picture. */
  playSound(program, seconds) {
    const audio = (this.audio ??= new AudioContext());
    if (audio.state !== "running" || !this.isPlaying) return;
    // The picture's clock stands still in a hidden tab.
    if (Math.abs(audio.currentTime - seconds - this.soundStart) > 1) this.stopSound();
    if (this.blocks.size === 0) this.soundStart = audio.currentTime - seconds;
    const length = SOUND_SIDE ** 2 / SAMPLE_RATE;
    for (const block of [seconds, seconds + 1].map((time) => Math.floor(time / length))) {
      if (this.blocks.has(block)) continue;
      const node = new AudioBufferSourceNode(audio, { buffer: this.drawSound(program, block * SOUND_SIDE ** 2) });
      const start = this.soundStart + block * length;
      node.connect(audio.destination);
      node.start(Math.max(start, 0, audio.currentTime), Math.max(audio.currentTime - start, 0));
      this.blocks.set(block, node).delete(block - 2);
    }
  }

  drawSound(program, firstSample) {
    const { gl } = this;
    const texels = new Float32Array(4 * SOUND_SIDE ** 2);
    const texture = gl.createTexture();
    gl.activeTexture(gl.TEXTURE4);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32F, SOUND_SIDE, SOUND_SIDE);
    this.attach(texture);
    this.setUniforms(program, { iSampleOffset: [firstSample], iTimeOffset: [firstSample / SAMPLE_RATE] });
    gl.viewport(0, 0, SOUND_SIDE, SOUND_SIDE);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.readPixels(0, 0, SOUND_SIDE, SOUND_SIDE, gl.RGBA, gl.FLOAT, texels);
    gl.deleteTexture(texture);
    const buffer = new AudioBuffer({ numberOfChannels: 2, length: SOUND_SIDE ** 2, sampleRate: SAMPLE_RATE });
    for (const side of [0, 1]) {
      buffer.getChannelData(side).forEach((_, i, samples) => {
        samples[i] = Math.min(Math.max(texels[4 * i + side], -1), 1) || 0;
      });
    }
    return buffer;
  }

  stopSound() {
    for (const node of this.blocks.values()) node.stop();
    this.blocks.clear();
  }
}

// For preload(): the manifest, with what its channels show.
p5.prototype.loadManifest = function (path) {
  const manifest = {};
  const read = async (file) => {
    const response = await fetch(file);
    if (!response.ok) throw new Error(`Cannot load ${file}`);
    return response.blob();
  };
  read(path)
    .then(async (blob) => loadMedia(Object.assign(manifest, JSON.parse(await blob.text())), read))
    .then(() => this._decrementPreload());
  return manifest;
};
p5.prototype.registerPreloadMethod("loadManifest", p5.prototype);
