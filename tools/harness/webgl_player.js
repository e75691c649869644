// Draws a shader in WebGL2 by Shadertoy's rules, as the baseline of the start-up benchmark and as an
// independent check of our translation. It supports no live inputs, mouse or keys.

/** @typedef {{size: [number, number], start: number, frames: number}} Job */

const BUFFERS = { 257: 0, 258: 1, 259: 2, 260: 3, "4dXGR8": 0, XsXGR8: 1, "4sXGR8": 2, XdfGR8: 3 };
const CUBE = 4;
const CUBE_IDS = ["41", "4dX3Rr"];
const RED_ONLY_IDS = ["15", "17", "28", "47", "4sf3Rn", "4dXGzn", "Xdf3zn", "4sf3Rr"];
const VERTEX = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;

/** @param {any} input @returns {string} */
const kindOf = (input) => input?.ctype ?? input?.type;

/** @param {any} pass @param {string} common @returns {string} */
function fragmentSource(pass, common) {
  const samplers = [0, 1, 2, 3].map((channel) => {
    const kind = kindOf(pass.inputs.findLast((input) => input.channel === channel));
    return `uniform sampler${{ cubemap: "Cube", volume: "3D" }[kind] ?? "2D"} iChannel${channel};`;
  });
  const entry = {
    cubemap: `void mainCubemap(out vec4 c, in vec2 p, in vec3 from, in vec3 ray);
      uniform mat3 playerFace; uniform vec3 playerOrigin;
      void main() { mainCubemap(playerColor, gl_FragCoord.xy, playerOrigin,
                                normalize(playerFace * vec3(gl_FragCoord.xy / 512. - 1., 1))); }`,
    sound: "vec2 mainSound(in int n, float t); void main() { playerColor = mainSound(0, gl_FragCoord.x).xyxy; }",
  }[pass.type] ?? `void mainImage(out vec4 c, in vec2 p);
      void main() { vec4 c; mainImage(c, gl_FragCoord.xy); playerColor = ${pass.type === "image" ? "vec4(c.rgb, 1)" : "c"}; }`;
  return `#version 300 es
    precision highp float; precision highp int; precision mediump sampler3D;
    #define HW_PERFORMANCE 1
    uniform vec3 iResolution, iChannelResolution[4]; uniform vec4 iMouse, iDate; uniform int iFrame;
    uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
    ${samplers.join(" ")} out vec4 playerColor; ${entry}\n${common}\n${pass.code}`;
}

/** @param {WebGL2RenderingContext} gl @param {string} fragment @returns {WebGLProgram} */
function link(gl, fragment) {
  const program = gl.createProgram();
  const shaders = [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, fragment]].map(([type, source]) => {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  throw new Error(gl.getShaderInfoLog(shaders[1]) || gl.getProgramInfoLog(program));
}

/** @param {WebGL2RenderingContext} gl @param {any} input @param {boolean} managesColor @returns {Promise<object | null>} */
async function loadFile(gl, input, managesColor) {
  const kind = kindOf(input);
  if (!["texture", "cubemap", "volume"].includes(kind) || CUBE_IDS.includes(`${input.id}`)) return null;
  const name = (input.src ?? input.filepath).split("/").pop();
  const names = kind === "cubemap" ? [0, 1, 2, 3, 4, 5].map((i) => (i ? name.replace(".", `_${i}.`) : name)) : [name];
  const blobs = await Promise.all(names.map(async (each) => (await fetch(`media/${each}`)).blob()));
  const flip = input.sampler.vflip === "true";
  const decode = (blob) => createImageBitmap(blob, {
    imageOrientation: flip ? "flipY" : "from-image", premultiplyAlpha: "none",
    colorSpaceConversion: managesColor ? "default" : "none" });
  const parts = await Promise.all(blobs.map((blob) => (kind === "volume" ? blob.arrayBuffer() : decode(blob))));

  const type = { texture: gl.TEXTURE_2D, cubemap: gl.TEXTURE_CUBE_MAP, volume: gl.TEXTURE_3D }[kind];
  const file = { type, front: gl.createTexture(), size: [0, 0, 0] };
  const formats = (isRed) => (isRed ? [gl.R8, gl.RED] : [gl.RGBA8, gl.RGBA]);
  gl.bindTexture(type, file.front);
  if (kind === "volume") {
    const [internal, external] = formats(new Uint8Array(parts[0])[16] === 1);
    file.size = [...new Uint32Array(parts[0], 4, 3)];
    gl.texImage3D(type, 0, internal, ...file.size, 0, external, gl.UNSIGNED_BYTE, new Uint8Array(parts[0], 20));
  } else if (kind === "texture") {
    file.size = [parts[0].width, parts[0].height, 1];
    gl.texImage2D(type, 0, ...formats(RED_ONLY_IDS.includes(`${input.id}`)), gl.UNSIGNED_BYTE, parts[0]);
  } else {
    if (flip) [parts[2], parts[3]] = [parts[3], parts[2]];
    parts.forEach((face, i) => gl.texImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X + i, 0, ...formats(false), gl.UNSIGNED_BYTE, face));
  }
  if (input.sampler.filter === "mipmap") gl.generateMipmap(type);
  return file;
}

/** @param {any} shader @param {Job} job @returns {Promise<Blob>} the last frame as a PNG */
export async function draw(shader, job) {
  const canvas = new OffscreenCanvas(...job.size);
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false, preserveDrawingBuffer: true });
  for (const name of ["EXT_color_buffer_float", "OES_texture_float_linear"]) gl.getExtension(name);
  const all = (shader.Shader ?? shader).renderpass;
  const common = all.filter((pass) => pass.type === "common").map((pass) => pass.code).join("\n");
  const passes = ["sound", "buffer", "cubemap", "image"].flatMap((type) => all.filter((pass) => pass.type === type));
  const inputs = all.flatMap((pass) => pass.inputs);
  const managesColor = inputs.every((input) => kindOf(input) !== "texture"); // See docs/reference/compatibility.md.
  const loading = Promise.all(inputs.map(async (input) => { input.file = await loadFile(gl, input, managesColor); }));
  for (const pass of passes) pass.program = link(gl, fragmentSource(pass, common));
  await loading;

  const slotOf = (input) => (CUBE_IDS.includes(`${input.id}`) ? CUBE : BUFFERS[input.id]);
  const targets = [];
  const targetAt = (slot) => {
    if (targets[slot]) return targets[slot];
    const [type, format, size] = slot === CUBE ? [gl.TEXTURE_CUBE_MAP, gl.RGBA16F, [1024, 1024]] : [gl.TEXTURE_2D, gl.RGBA32F, job.size];
    const readers = inputs.filter((input) => slotOf(input) === slot);
    const hasMipmaps = readers.some((input) => input.sampler.filter === "mipmap");
    const [front, back] = [0, 1].map(() => {
      const texture = gl.createTexture();
      gl.activeTexture(gl.TEXTURE7);
      gl.bindTexture(type, texture);
      gl.texStorage2D(type, hasMipmaps ? 1 + Math.log2(Math.max(...size)) : 1, format, ...size);
      return texture;
    });
    return (targets[slot] = { type, front, back, hasMipmaps, size: [...size, 1], wrap: readers.at(-1)?.sampler.wrap });
  };
  const keys = { type: gl.TEXTURE_2D, front: gl.createTexture(), size: [256, 3, 1] };
  gl.bindTexture(keys.type, keys.front);
  gl.texStorage2D(keys.type, 1, gl.R8, 256, 3);
  const framebuffer = gl.createFramebuffer();

  const bind = (channel, input) => {
    const source = !input ? null : slotOf(input) !== undefined ? targetAt(slotOf(input)) : kindOf(input) === "keyboard" ? keys : input.file;
    gl.activeTexture(gl.TEXTURE0 + channel);
    gl.bindTexture(source?.type ?? gl.TEXTURE_2D, source?.front ?? null);
    if (!source) return [0, 0, 0];
    const filter = { linear: gl.LINEAR, mipmap: gl.LINEAR_MIPMAP_LINEAR }[input.sampler.filter] ?? gl.NEAREST;
    gl.texParameteri(source.type, gl.TEXTURE_MIN_FILTER, filter);
    gl.texParameteri(source.type, gl.TEXTURE_MAG_FILTER, filter === gl.NEAREST ? filter : gl.LINEAR);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
      gl.texParameteri(source.type, axis, (source.wrap ?? input.sampler.wrap) === "clamp" ? gl.CLAMP_TO_EDGE : gl.REPEAT);
    }
    return source.size;
  };

  const faces = [[0, 0, -1, 0, -1, 0, 1, 0, 0], [0, 0, 1, 0, -1, 0, -1, 0, 0], [1, 0, 0, 0, 0, 1, 0, 1, 0],
    [1, 0, 0, 0, 0, -1, 0, -1, 0], [1, 0, 0, 0, -1, 0, 0, 0, 1], [-1, 0, 0, 0, -1, 0, 0, 0, -1]];
  for (let frame = 0; frame < job.frames; frame++) {
    for (const pass of passes.filter((each) => each.type !== "sound")) {
      const isCube = pass.type === "cubemap";
      const target = pass.type === "image" ? null : targetAt(isCube ? CUBE : slotOf(pass.outputs[0]));
      const size = target?.size ?? [...job.size, 1];
      const at = (name) => gl.getUniformLocation(pass.program, name);
      gl.useProgram(pass.program);
      gl.uniform3fv(at("iChannelResolution"), [0, 1, 2, 3].flatMap((channel) => {
        gl.uniform1i(at(`iChannel${channel}`), channel);
        return bind(channel, pass.inputs.findLast((input) => input.channel === channel));
      }));
      gl.uniform3fv(at("iResolution"), size);
      gl.uniform4f(at("iDate"), 2020, 0, 1, 43200 + Math.round(frame / 0.06) / 1000);
      gl.uniform1i(at("iFrame"), frame);
      const floats = { iTime: job.start + frame / 60, iTimeDelta: 1 / 60, iFrameRate: 60, iSampleRate: 44100 };
      for (const [name, value] of Object.entries(floats)) gl.uniform1f(at(name), value);
      gl.viewport(0, 0, size[0], size[1]);
      gl.bindFramebuffer(gl.FRAMEBUFFER, target && framebuffer);
      for (let face = 0; face < (isCube ? 6 : 1); face++) {
        const part = isCube ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : gl.TEXTURE_2D;
        if (target) gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, part, target.back, 0);
        gl.uniformMatrix3fv(at("playerFace"), false, faces[face]);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
      }
      if (!target) continue;
      [target.front, target.back] = [target.back, target.front];
      gl.bindTexture(target.type, target.front);
      if (target.hasMipmaps) gl.generateMipmap(target.type);
    }
  }
  const png = await canvas.convertToBlob();
  gl.getExtension("WEBGL_lose_context").loseContext();
  return png;
}
