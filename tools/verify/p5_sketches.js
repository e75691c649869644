// Sketches for match_p5.py. Each gets the code above the first heading, and defines start() and draw(), and
// perhaps load(). The script makes these into preload() and setup() for p5.js 1, and an async setup() for p5.js 2.
const head = `attribute vec3 aPosition; attribute vec2 aTexCoord; varying vec2 uv;
  uniform mat4 uModelViewMatrix, uProjectionMatrix;`;
const fullVertex = head + `void main() { uv = aTexCoord; gl_Position = vec4(aPosition.xy * 2. - 1., 0., 1.); }`;
const placedVertex = head + `void main() { uv = aTexCoord;
  gl_Position = uProjectionMatrix * uModelViewMatrix * vec4(aPosition, 1.); }`;
const fragment = (uniforms, color) => `precision highp float; varying vec2 uv; ${uniforms}
  void main() { gl_FragColor = ${color}; }`;
const gradient = fragment("", "vec4(uv, .5, 1.)");
const sampling = fragment("uniform sampler2D tex;", "texture2D(tex, uv)");
let a, b, c, picture;

function fullWindow() {
  createCanvas(windowWidth, windowHeight, WEBGL);
  noStroke();
}

// Shows each number as a grey bar.
function showNumbers(numbers) {
  a ??= createShader(fullVertex, `precision highp float; varying vec2 uv; uniform float values[32];
    void main() { float v = 0.; for (int i = 0; i < 32; i++) if (i == int(uv.x * 32.)) v = values[i];
      gl_FragColor = vec4(v, fract(v * 4.) * .2, 0., 1.); }`);
  shader(a);
  a.setUniform("values", numbers);
  rect(0, 0, width, height);
}

// ## files-time-mouse
async function load() { a = await loadShader("plain.vert", "plain.frag"); }
const start = fullWindow;
function draw() {
  shader(a);
  a.setUniform("state", [mouseX / width, mouseY / height, millis() / 1000, frameCount / 40]);
  rect(0, 0, width, height);
}

// ## default-stroke-is-hidden
function start() { createCanvas(200, 120, WEBGL); a = createShader(fullVertex, gradient); }
function draw() { shader(a); rect(0, 0, width, height); }

// ## maths
const start = fullWindow;
function draw() {
  angleMode(DEGREES);
  showNumbers([map(3, 0, 10, 1, 0), map(30, 0, 10, 0.2, 0.7, true), constrain(2, 0, 0.6), lerp(0.2, 0.9, 0.3), norm(4, 2, 9),
    dist(0, 0, 0.3, 0.4), mag(0.1, 0.2), sq(0.7), fract(2.3), round(0.456, 1), sin(20), cos(50), atan2(1, 3) / 90,
    max([0.1, 0.4]), min(0.8, 0.3, 0.9), int("7") / 9, float("0.35"), int(true) / 3, radians(33), pow(0.9, 3)]);
}

// ## seeded-random-and-noise
function start() { fullWindow(); randomSeed(7); noiseSeed(3); }
function draw() {
  showNumbers([random(), random(0.5), random(0.3, 0.9), random([0.1, 0.5, 0.9]), randomGaussian(0.5, 0.1),
    randomGaussian(0.5, 0.1), ...shuffle([0.1, 0.3, 0.5, 0.7]), noise(frameCount / 7), noise(1.5, -20.25), noise(0.3, 4.7, 9.1)]);
}

// ## vectors
const start = fullWindow;
function draw() {
  const v = createVector(0.3, 0.4, 0);
  const w = createVector(-0.2, 0.5, 0);
  showNumbers([v.mag(), v.heading(), v.dot(w), v.dist(w), v.angleBetween(w), p5.Vector.add(v, w).y, v.copy().rotate(0.4).x,
    v.copy().setMag(0.9).y, v.copy().limit(0.2).x, p5.Vector.lerp(v, w, 0.3).x, v.cross(w).z, p5.Vector.fromAngle(1).x,
    p5.Vector.mult(v, 2).x, v.copy().normalize().y, v.copy().div(2).y]);
}

// ## colours
const start = fullWindow;
function draw() {
  colorMode(RGB, 255);
  const rgb = (color) => [red(color) / 255, green(color) / 255, blue(color) / 255];
  const plain = [color("#FF6B2B"), color("teal"), color("rgb(10, 200, 90)"), color(100), color("#3a9"),
    lerpColor(color(250, 0, 50), color(0, 100, 250), 0.3), color("hsl(40, 80%, 60%)")].flatMap(rgb);
  const [h, s] = [hue(color(200, 90, 30)) / 360, brightness(color(200, 90, 30)) / 100];
  colorMode(HSB);
  const vivid = color(200, 60, 80);
  colorMode(RGB, 255);
  showNumbers([...plain, h, s, ...rgb(vivid)]);
}

// ## classes-with-state
class Walker {
  trail = [];
  step() { this.trail.unshift((frameCount * 0.13) % 1); this.trail.length = min(this.trail.length, 12); }
}
const walker = new Walker();
const start = fullWindow;
function draw() { walker.step(); showNumbers(walker.trail); }

// ## controls
function start() { fullWindow(); b = [createSlider(0, 1, 0.33, 0.1), createSlider(0, 10), createCheckbox("x", true), createColorPicker("#4080c0")]; }
function draw() { showNumbers([b[0].value(), b[1].value() / 10, b[2].checked() ? 0.7 : 0.1, green(b[3].color()) / 255]); }

// ## uniform-types
function start() {
  fullWindow();
  a = createShader(fullVertex, fragment(`uniform bool on, one; uniform int n; uniform mat3 m; uniform vec2 list[2];`,
    "vec4(on ? .6 : 0., one ? 1. : float(n) / 9., (m * vec3(uv, list[1].y)).x, 1.)"));
}
function draw() {
  shader(a);
  for (const [name, value] of Object.entries({ on: true, one: 1, n: 4.7, m: [0.5, 0, 0, 0.2, 0, 0, 0.3, 0, 0], list: [0, 0, 0, 0.9] })) {
    a.setUniform(name, value);
  }
  rect(0, 0, width, height);
}

// ## transforms
function start() { fullWindow(); a = createShader(placedVertex, gradient); }
function draw() {
  background(30, 60, 90);
  shader(a);
  push(); translate(-80, 10); rotate(frameCount / 30); scale(1.5, 1); rectMode(CENTER); rect(0, 0, 60, 70); pop();
  translate(70, 0, 100); rotateY(0.9); rotateX(0.3); shearX(0.2); plane(100, 80);
}

// ## flat-shapes
function start() { fullWindow(); a = createShader(placedVertex, gradient); }
function draw() {
  background("navy");
  shader(a);
  ellipse(-100, -30, 90, 70);
  triangle(-30, -70, 40, -60, 0, 0);
  quad(60, -70, 150, -50, 130, 10, 70, 0);
  beginShape(TRIANGLE_STRIP);
  for (const [x, y] of [[0, 0], [0, 1], [1, 0], [1, 1]]) vertex(x * 200 - 100, 20 + y * 50, 0, x, y);
  endShape();
}

// ## depth-and-cameras
function start() { fullWindow(); a = createShader(placedVertex, gradient); }
function draw() {
  background(0);
  perspective(1, width / height, 10, 2000);
  camera(50, -60, 250, 0, 0, 0, 0, 1, 0);
  shader(a);
  plane(160);
  rotateY(1.2);
  plane(200, 90);
}

// ## ortho-and-quad
function start() { fullWindow(); ortho(); a = createShader(head + "void main() { uv = aTexCoord; gl_Position = vec4(aPosition, 1.); }", gradient); }
function draw() { shader(a); quad(-1, -1, 1, -1, 1, 1, -1, 1); }

// ## fill-and-blending
function start() { fullWindow(); a = createShader(placedVertex, fragment("uniform vec4 uMaterialColor;", "uMaterialColor * uv.x")); }
function draw() {
  background(90, 120, 150);
  shader(a);
  [BLEND, ADD, MULTIPLY, SCREEN, EXCLUSION, SUBTRACT, DARKEST, LIGHTEST, REPLACE].forEach((mode, i) => {
    blendMode(mode);
    fill(200, 25 * i, 80);
    rect(-160, -90 + 20 * i, 320, 20);
  });
}

// ## alpha-accumulates
function start() { fullWindow(); background(0); a = createShader(fullVertex, fragment("", "vec4(uv, .3, 1.) * .1")); }
function draw() { shader(a); rect(0, 0, width, height); }

// ## discard-keeps-pixels
function start() {
  fullWindow();
  a = createShader(fullVertex, `precision highp float; varying vec2 uv; uniform float n;
    void main() { if (floor(uv.x * 32.) != n) discard; gl_FragColor = vec4(uv, n / 20., 1.); }`);
}
function draw() { shader(a); a.setUniform("n", frameCount); rect(0, 0, width, height); }

// ## image-wrap
async function load() { picture = await loadImage("photo.png"); }
function start() { fullWindow(); textureWrap(MIRROR); a = createShader(fullVertex, fragment("uniform sampler2D tex; uniform vec2 size;", "texture2D(tex, uv * 150. / size)")); }
function draw() {
  shader(a);
  a.setUniform("tex", picture);
  a.setUniform("size", [picture.width, picture.height]);
  rect(0, 0, width, height);
}

// ## image-with-alpha-and-tint
async function load() { picture = await loadImage("glass.png"); }
const start = fullWindow;
function draw() {
  background(200, 40, 40);
  image(picture, -160, -90, 128, 96);
  tint(100, 255, 200, 180);
  imageMode(CENTER);
  image(picture, 60, 0, 128, 128, 16, 8, 32, 32);
}

// ## texture-and-sampler
async function load() { picture = await loadImage("photo.png"); }
function start() { fullWindow(); a = createShader(placedVertex, fragment("uniform sampler2D uSampler;", "texture2D(uSampler, uv).bgra")); }
function draw() { background(0); texture(picture); rect(-150, -80, 128, 96); shader(a); rect(0, -20, 128, 96); }

// ## camera
function start() { fullWindow(); picture = createCapture(VIDEO); picture.size(width, height); picture.hide(); a = createShader(fullVertex, sampling); }
function draw() { shader(a); a.setUniform("tex", picture); rect(0, 0, width, height); }

// ## framebuffer
function start() { fullWindow(); a = createShader(fullVertex, fragment("", "vec4(uv, gl_FragCoord.y / 180., 1.)")); b = createShader(placedVertex, sampling); c = createFramebuffer(); }
function draw() {
  c.begin(); shader(a); rect(0, 0, 1, 1); resetShader(); c.end();
  background(0);
  image(c, -160, -90, 160, 90);
  shader(b); b.setUniform("tex", c.color); rect(0, 0, 160, 90); resetShader();
}

// ## float-ping-pong
function start() {
  fullWindow();
  a = createShader(placedVertex, fragment("uniform sampler2D tex;", "vec4(texture2D(tex, uv + vec2(.05, 0.)).rgb * .9 + vec3(uv * .1, .001), 1.)"));
  [b, c] = [0, 1].map(() => createFramebuffer({ format: FLOAT, width: 80, height: 45, textureFiltering: NEAREST }));
}
function draw() {
  [b, c] = [c, b];
  c.draw(() => { clear(); shader(a); a.setUniform("tex", b); plane(80, 45); });
  resetShader();
  image(c, -160, -90, 320, 180);
}

// ## graphics-passes
async function load() { picture = await loadImage("photo.png"); }
function start() {
  createCanvas(windowWidth, windowHeight);
  c = [0, 1].map(() => createGraphics(width, height, WEBGL));
  b = c.map((layer) => layer.createShader(fullVertex, fragment("uniform sampler2D tex; uniform vec2 shift;", "texture2D(tex, vec2(uv.x, 1. - uv.y) + shift)")));
}
function draw() {
  c.forEach((layer, i) => {
    layer.shader(b[i]);
    b[i].setUniform("tex", i ? c[0] : picture);
    b[i].setUniform("shift", i ? [0, 0.2] : [0.1, 0]);
    layer.rect(0, 0, width, height);
  });
  image(c[1], 0, 0, width, height);
}

// ## feedback-through-2d-layer
function start() {
  createCanvas(windowWidth, windowHeight);
  b = createGraphics(width, height, WEBGL);
  c = createGraphics(width, height);
  c.background(0);
  a = b.createShader(fullVertex, fragment("uniform sampler2D tex;", "vec4(texture2D(tex, vec2(uv.x, 1. - uv.y)).gbr * .8 + vec3(uv * .2, 0.), 1.)"));
}
function draw() {
  b.shader(a); a.setUniform("tex", c); b.rect(0, 0, width, height);
  c.image(b, 0, 0, width, height);
  image(b, 0, 0);
}

// ## drawn-2d-layer
function start() { fullWindow(); a = createShader(fullVertex, sampling); b = createGraphics(width, height); b.background(20, 90, 200); }
function draw() {
  b.background(0, 20);
  b.noStroke(); b.fill(250, 200, 0); b.rect(frameCount * 10, 20, 30, 50);
  b.stroke("red"); b.strokeWeight(4); b.noFill(); b.rect(40, 100, 100, 40);
  shader(a); a.setUniform("tex", b); rect(0, 0, width, height);
}

// ## filter-shader
async function load() { picture = await loadImage("photo.png"); }
function start() {
  fullWindow();
  a = createFilterShader(`precision highp float; varying vec2 vTexCoord; uniform sampler2D tex0; uniform vec2 texelSize, canvasSize;
    void main() { gl_FragColor = vec4(texture2D(tex0, vTexCoord + 9. * texelSize).gr, gl_FragCoord.y / canvasSize.y, 1.); }`);
}
function draw() { image(picture, -width / 2, -height / 2, width, height); filter(a); }

// ## filter-on-2d-canvas
function start() {
  createCanvas(240, 160);
  a = createFilterShader(`#version 300 es
    precision highp float; in vec2 vTexCoord; uniform sampler2D tex0; out vec4 color;
    void main() { color = vec4(texture(tex0, vTexCoord).rg, vTexCoord.y, 1.); }`);
}
function draw() { background(40); noStroke(); fill(255, 120, 0); rect(20, 10, 90, 50); filter(a); }

// ## built-in-filters
function start() { fullWindow(); a = createShader(placedVertex, gradient); b = [INVERT, GRAY, THRESHOLD, POSTERIZE].map((kind) => [kind, createFramebuffer({ width: 80, height: 180 })]); }
function draw() {
  b.forEach(([kind, layer], i) => {
    layer.draw(() => { shader(a); plane(80, 180); resetShader(); filter(kind); });
    image(layer, 80 * i - 160, -90);
  });
}

// ## blur
const start = fullWindow;
function draw() { background(0, 40, 90); fill(255, 200, 0); rect(-100, -50, 120, 60); filter(BLUR, 4); }

// ## pixel-density
function start() { createCanvas(100, 60, WEBGL); pixelDensity(2); noStroke(); a = createShader(fullVertex, fragment("uniform vec2 size;", "vec4(gl_FragCoord.xy / size, 0., 1.)")); }
function draw() { shader(a); a.setUniform("size", [width * pixelDensity(), height * pixelDensity()]); rect(0, 0, 1, 1); }
