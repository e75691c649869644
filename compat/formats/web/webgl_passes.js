class WebGlTexture {
  /** @param {WebGL2RenderingContext} gl @param {WebGLFramebuffer} framebuffer is shared @param {Source} source */
  constructor(gl, framebuffer, source) {
    Object.assign(this, { gl, framebuffer, source, size: source.size, handle: gl.createTexture() });
    this.type = { "2d": gl.TEXTURE_2D, "3d": gl.TEXTURE_3D, cube: gl.TEXTURE_CUBE_MAP }[source.shape];
    this.levels = source.channels.some(({ filter }) => filter === "mipmap") ? 1 + Math.floor(Math.log2(Math.max(...this.size))) : 1;
    const storage = [this.type, this.levels, gl[source.format.toUpperCase()], ...this.size];
    gl.bindTexture(this.type, this.handle);
    source.shape === "3d" ? gl.texStorage3D(...storage) : gl.texStorage2D(...storage);
  }

  upload() {
    const { gl, type, size: [width, height, depth], source: { shape, format, pixels, flip = false } } = this;
    const layout = [format === "r8" ? gl.RED : gl.RGBA, gl.UNSIGNED_BYTE];
    gl.bindTexture(type, this.handle);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flip);
    if (shape === "3d") gl.texSubImage3D(type, 0, 0, 0, 0, width, height, depth, ...layout, pixels);
    else [pixels].flat().forEach((image, face) => gl.texSubImage2D(this.#part(face), 0, 0, 0, width, height, ...layout, image));
    this.updateMipmaps();
  }

  /** @param {WebGlTexture} other */
  copy(other) {
    other.attach();
    this.gl.bindTexture(this.type, this.handle);
    this.gl.copyTexSubImage2D(this.type, 0, 0, 0, 0, 0, ...[0, 1].map((axis) => Math.min(this.size[axis], other.size[axis])));
    this.updateMipmaps();
  }

  clear() {
    this.attach();
    this.gl.clearBufferfv(this.gl.COLOR, 0, [0, 0, 0, 0]);
    this.updateMipmaps();
  }

  read() {
    const { gl, size: [width, height] } = this;
    const texels = new Float32Array(4 * width * height);
    this.attach();
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.FLOAT, texels);
    return texels;
  }

  dispose() {
    this.gl.deleteTexture(this.handle);
  }

  attach(face = 0) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, this.#part(face), this.handle, 0);
  }

  updateMipmaps() {
    if (this.levels === 1) return;
    this.gl.bindTexture(this.type, this.handle);
    this.gl.generateMipmap(this.type);
  }

  #part(face) {
    return this.source.shape === "cube" ? this.gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : this.type;
  }
}

/** Draws the passes with plain WebGL 2, and leaves the context as it was, since p5.js may draw with it too. */
class WebGlPasses extends PassRunner {
  #samplers = new Map();
  #setters = new Map();
  #boundUnits = new Set();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {any} manifest after loadMedia
   * @param {(pass: any) => WebGLProgram} programOf
   */
  constructor(gl, manifest, programOf) {
    super(gl, manifest);
    Object.assign(this, { gl, programOf, framebuffer: gl.createFramebuffer(), triangle: gl.createVertexArray() });
    gl.bindBuffer(gl.ARRAY_BUFFER, (this.corners = gl.createBuffer()));
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([0, 0, 2, 0, 0, 2]), gl.STATIC_DRAW);
  }

  get imageSize() {
    return [this.gl.drawingBufferWidth, this.gl.drawingBufferHeight];
  }

  beginFrame() {
    this.#keepingState(() => super.beginFrame());
  }

  draw(...args) {
    this.#keepingState(() => super.draw(...args));
  }

  createTexture(source) {
    return new WebGlTexture(this.gl, this.framebuffer, source);
  }

  bind(unit, texture, channel) {
    const { gl } = this;
    if (channel && !this.#samplers.has(channel)) this.#samplers.set(channel, this.#createSampler(channel));
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(texture?.type ?? gl.TEXTURE_2D, texture?.handle ?? null);
    gl.bindSampler(unit, this.#samplers.get(channel) ?? null);
    this.#boundUnits.add(unit);
    return unit;
  }

  drawPass(pass, uniforms, texture, face) {
    const { gl } = this;
    const program = this.programOf(pass);
    gl.useProgram(program);
    if (!this.#setters.has(program)) this.#setters.set(program, this.#listSetters(program));
    for (const { name, set } of this.#setters.get(program)) if (uniforms.has(name)) set([uniforms.get(name)].flat());
    const corner = gl.getAttribLocation(program, "aPosition");
    gl.bindBuffer(gl.ARRAY_BUFFER, this.corners);
    gl.enableVertexAttribArray(corner);
    gl.vertexAttribPointer(corner, 2, gl.FLOAT, false, 0, 0);
    texture ? texture.attach(face) : gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, ...(texture?.size ?? this.imageSize));
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    if (pass.type !== "cubemap" || face === 5) texture?.updateMipmaps();
  }

  #keepingState(work) {
    const { gl } = this;
    const features = [gl.BLEND, gl.DEPTH_TEST, gl.STENCIL_TEST].filter((feature) => gl.isEnabled(feature));
    const packing = [gl.UNPACK_ALIGNMENT, gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL];
    const packed = packing.map((setting) => gl.getParameter(setting));
    features.forEach((feature) => gl.disable(feature));
    packing.forEach((setting, i) => gl.pixelStorei(setting, i ? 0 : 1));
    gl.bindVertexArray(this.triangle);
    work();
    gl.bindVertexArray(null);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, ...this.imageSize);
    this.#boundUnits.forEach((unit) => gl.bindSampler(unit, null));
    packing.forEach((setting, i) => gl.pixelStorei(setting, packed[i]));
    features.forEach((feature) => gl.enable(feature));
  }

  #createSampler(channel) {
    const { gl } = this;
    const { enlarged, reduced, level } = nearestFiltersOf(channel);
    const word = (isNearest) => (isNearest ? "NEAREST" : "LINEAR");
    const sampler = gl.createSampler();
    gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl[word(reduced) + (level === undefined ? "" : `_MIPMAP_${word(level)}`)]);
    gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, gl[word(enlarged)]);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
      gl.samplerParameteri(sampler, axis, { repeat: gl.REPEAT, mirror: gl.MIRRORED_REPEAT }[channel.wrap] ?? gl.CLAMP_TO_EDGE);
    }
    return sampler;
  }

  #listSetters(program) {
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
}
