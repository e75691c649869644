// Lantern: a light that the mouse carries over a woven wall. One file for p5.js, with its shaders in template strings.
const vert = `#version 300 es
in vec3 aPosition;
in vec2 aTexCoord;
uniform mat4 uModelViewMatrix;
uniform mat4 uProjectionMatrix;
out vec2 vTexCoord;

void main() {
  vTexCoord = aTexCoord;
  gl_Position = uProjectionMatrix * uModelViewMatrix * vec4(aPosition, 1.);
}`;

const frag = `#version 300 es
precision highp float;
uniform vec2 size;
uniform vec2 lantern;
uniform float flicker;
uniform float drift;
in vec2 vTexCoord;
out vec4 color;

void main() {
  vec2 p = vTexCoord * size / size.y;
  vec2 weave = 40. * p + vec2(drift, 0.);
  vec3 normal = normalize(vec3(cos(weave.x) * sin(weave.y), sin(weave.x) * cos(weave.y), 1.5));
  vec3 toLight = vec3(lantern * size / size.y - p, .25);
  float light = max(dot(normal, normalize(toLight)), 0.) * flicker * .12 / dot(toLight, toLight);
  color = vec4(sqrt(vec3(.004, .006, .02) + vec3(.9, .45, .12) * light), 1.);
}`;

let wall;
let drift = 0;

function setup() {
  pixelDensity(1);
  createCanvas(windowWidth, windowHeight, WEBGL);
  noStroke();
  wall = createShader(vert, frag);
}

function draw() {
  drift += 0.02;
  shader(wall);
  wall.setUniform('size', [width, height]);
  wall.setUniform('lantern', [map(mouseX, 0, width, 0.3, 0.9), map(mouseY, 0, height, 0.35, 0.9)]);
  wall.setUniform('flicker', 1 + 0.12 * sin(millis() / 130) * sin(millis() / 470));
  wall.setUniform('drift', drift);
  plane(width, height);
}
