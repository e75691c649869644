// Compiles the page's shaders and plays them, with a toolbar. "#t=12" starts at that second.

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

/** The toolbar fades when the visitor is idle. Moving the mouse or tapping the image brings it back. */
function fadeToolbar() {
  const footer = document.querySelector("footer");
  let timer;
  const showFor = (seconds) => {
    footer.classList.add("recent");
    clearTimeout(timer);
    timer = setTimeout(() => footer.classList.remove("recent"), 1000 * seconds);
  };
  addEventListener("pointermove", ({ pointerType, buttons }) => pointerType !== "touch" && buttons === 0 && showFor(3));
  // Any earlier event of a tap would put a button under the finger in time to get the click.
  addEventListener("click", () => showFor(3));
  showFor(5);
}

/** @param {string} selector @param {(button: HTMLButtonElement) => void} act */
function onClick(selector, act) {
  const button = document.querySelector(selector);
  button.onclick = ({ detail: clicks }) => {
    act(button);
    if (clicks > 0) button.blur(); // The space bar may mean something to the shader.
  };
}

async function play() {
  const canvas = document.querySelector("canvas");
  // A pixel that a shader discards keeps its colour.
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false, preserveDrawingBuffer: true });
  if (!gl) throw new Error("This page needs WebGL 2.");
  canvas.addEventListener("webglcontextlost", () => showError("The graphics context was lost. Reload the page."));
  const manifest = JSON.parse(textOf("manifest.json"));
  const programs = new Map(manifest.passes.map((pass) => [pass, compile(gl, pass.file)]));
  await loadMedia(manifest, blobOf);
  const passes = new WebGlPasses(gl, manifest, (pass) => programs.get(pass));
  const { inputs, playback } = passes;
  const isUsed = (name) => [...programs.values()].some((program) => gl.getUniformLocation(program, name));
  if (isUsed("iMouse") || isUsed("iPointer")) inputs.followPointer(canvas);

  playback.onNotice = (text) => document.querySelector("#notice").append(`${text} `);
  if (playback.soundButton) document.querySelector("nav").prepend(playback.soundButton);
  // An <iframe> gets no keys until it has the focus.
  const noteFocus = () => (document.querySelector("#unfocused").hidden = !passes.readsKeys || document.hasFocus());
  for (const type of ["focus", "blur"]) addEventListener(type, noteFocus);
  noteFocus();
  fadeToolbar();

  let seconds = Number(new URLSearchParams(location.hash.slice(1)).get("t")) || 0;
  let [lastMillis, isRewound] = [null, false];
  onClick("#pause", (button) => {
    playback.setPlaying(!playback.isPlaying);
    inputs.takesPresses = playback.isPlaying || !passes.hasFeedback;
    button.textContent = button.classList.toggle("paused", !playback.isPlaying) ? "Play" : "Pause";
  });
  onClick("#rewind", () => {
    [seconds, lastMillis, isRewound] = [0, null, true];
    passes.rewind();
  });
  document.addEventListener("visibilitychange", () => (lastMillis = null));

  const drawFrame = (millis) => {
    requestAnimationFrame(drawFrame);
    if (playback.isPlaying && lastMillis !== null) seconds += (millis - lastMillis) / 1000;
    lastMillis = playback.isPlaying ? millis : null;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    const isResized = width !== canvas.width || height !== canvas.height;
    // A paused image follows the mouse and the window's size, unless drawing it would advance a game or a simulation.
    const mustRedraw = isRewound || (!passes.hasFeedback && (inputs.hasEvents || isResized));
    if (!playback.isPlaying && !mustRedraw) return;
    isRewound = false;
    if (isResized) Object.assign(canvas, { width, height });
    passes.drawFrame(seconds);
  };
  requestAnimationFrame(drawFrame);
}

/** @param {string} message */
function showError(message) {
  Object.assign(document.querySelector("#error"), { textContent: message, hidden: false });
}

play().catch((error) => showError(error.message));
