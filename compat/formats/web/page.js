// Compiles the page's shaders and plays them, with Shadertoy's clock and mouse. "#t=12" starts at that second.

const VERTEX_SHADER = `#version 300 es
in vec2 aPosition;
void main() { gl_Position = vec4(2.0 * aPosition - 1.0, 0, 1); }`;

/** @param {string} file @returns {string} */
const textOf = (file) => [...document.scripts].find((script) => script.dataset.file === file).textContent.trim();

/** @param {string} file @returns {Promise<Blob>} */
const blobOf = async (file) => (await fetch(`data:application/octet-stream;base64,${textOf(file)}`)).blob();

/** @param {WebGL2RenderingContext} gl @param {string} file @returns {WebGLProgram} */
function compile(gl, file) {
  const program = gl.createProgram();
  const shaders = [[gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, textOf(file)]].map(([type, text]) => {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  throw new Error(`${file}: ${gl.getShaderInfoLog(shaders[1]) || gl.getProgramInfoLog(program)}`);
}

/** @param {HTMLCanvasElement} canvas @returns {() => {iMouse: number[], iPointer: number[]}} to call once a frame */
function followMouse(canvas) {
  let [pointer, position, press] = [[0, 0, 0], [0, 0], [0, 0]];
  let [isHeld, isNew] = [false, false];
  const move = (event) => {
    const box = canvas.getBoundingClientRect();
    pointer = [Math.floor(((event.clientX - box.left) / box.width) * canvas.width),
      Math.floor(canvas.height - ((event.clientY - box.top) / box.height) * canvas.height), 1];
    if (isHeld) position = pointer.slice(0, 2);
  };
  canvas.onpointermove = move;
  canvas.onpointerdown = (event) => {
    isHeld = isNew = true;
    move(event);
    press = position;
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointerup = canvas.onpointercancel = () => (isHeld = false);
  return () => {
    const iMouse = [...position, isHeld ? press[0] : 0 - press[0], isNew ? press[1] : 0 - press[1]];
    isNew = false;
    return { iMouse, iPointer: pointer };
  };
}

async function play() {
  const canvas = document.querySelector("canvas");
  // A pixel that a shader discards keeps its colour.
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false, preserveDrawingBuffer: true });
  if (!gl) throw new Error("This page needs WebGL 2.");
  canvas.addEventListener("webglcontextlost", () => showError("The graphics context was lost. Reload the page."));
  const manifest = JSON.parse(textOf("manifest.json"));
  const programs = manifest.passes.map((pass) => compile(gl, pass.file));
  await loadMedia(manifest, blobOf);
  const passes = new Passes(gl, manifest);
  const mouseNow = followMouse(canvas);

  let seconds = Number(new URLSearchParams(location.hash.slice(1)).get("t")) || 0;
  let [frame, lastMillis, mustDraw] = [0, null, false];
  let rate = { value: 60, since: seconds, frames: 0 };
  const pause = document.querySelector("#pause");
  pause.onclick = () => {
    passes.setPlaying(!passes.isPlaying);
    pause.textContent = passes.isPlaying ? "Pause" : "Play";
    pause.blur(); // The space bar may mean something to the shader.
  };
  document.querySelector("#rewind").onclick = ({ target }) => {
    [seconds, frame, lastMillis, mustDraw] = [0, 0, null, true];
    rate = { ...rate, since: 0, frames: 0 };
    passes.rewind();
    target.blur();
  };
  // While paused, input still draws a frame.
  for (const type of ["pointerdown", "pointerup", "pointermove"]) {
    canvas.addEventListener(type, (event) => (mustDraw ||= type !== "pointermove" || event.buttons > 0));
  }
  for (const type of ["keydown", "keyup", "resize"]) addEventListener(type, () => (mustDraw = true));
  document.addEventListener("visibilitychange", () => (lastMillis = null));

  const drawFrame = (millis) => {
    requestAnimationFrame(drawFrame);
    const elapsed = passes.isPlaying && lastMillis !== null ? (millis - lastMillis) / 1000 : 0;
    lastMillis = passes.isPlaying ? millis : null;
    if (!passes.isPlaying && !mustDraw) return;
    mustDraw = false;
    seconds += elapsed;
    if (elapsed > 0) rate.frames++;
    if (seconds - rate.since > 0.5) rate = { value: rate.frames / (seconds - rate.since), since: seconds, frames: 0 };

    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
    const values = {
      iResolution: [gl.drawingBufferWidth, gl.drawingBufferHeight, 1], iTime: [seconds], iTimeDelta: [elapsed || 1 / 60],
      iFrame: [frame++], iFrameRate: [rate.value], iDate: dateNow(), ...mouseNow() };
    manifest.passes.forEach((pass, i) => {
      gl.useProgram(programs[i]);
      passes.draw(pass.name, seconds, values);
    });
  };
  requestAnimationFrame(drawFrame);
}

/** @param {string} message */
function showError(message) {
  Object.assign(document.querySelector("#error"), { textContent: message, hidden: false });
}

play().catch((error) => showError(error.message));
