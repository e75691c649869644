// Orbits: five planets with trails. The sketch works out every position and hands them over in arrays.
const TRAIL = 24;
const planets = [
  { radius: 0.13, speed: 0.046, start: 0.5, color: [1.0, 0.55, 0.3] },
  { radius: 0.22, speed: 0.03, start: 2.6, color: [0.4, 0.9, 0.7] },
  { radius: 0.33, speed: 0.021, start: 4.4, color: [0.4, 0.6, 1.0] },
  { radius: 0.46, speed: 0.015, start: 1.2, color: [1.0, 0.4, 0.6] },
  { radius: 0.62, speed: 0.011, start: 3.5, color: [0.9, 0.85, 0.5] },
];
let orbits;

function preload() {
  orbits = loadShader('orbits.vert', 'orbits.frag');
}

function setup() {
  pixelDensity(1);
  createCanvas(windowWidth, windowHeight, WEBGL);
  noStroke();
}

function draw() {
  const tilt = map(mouseY, 0, height, 0.55, 1);
  const trails = [];
  for (const planet of planets) {
    for (let age = 0; age < TRAIL; age++) {
      const angle = planet.start + planet.speed * (frameCount - 4 * age);
      trails.push(planet.radius * cos(angle), tilt * planet.radius * sin(angle));
    }
  }
  shader(orbits);
  orbits.setUniform('r', [width, height]);
  orbits.setUniform('u_trails', trails);
  orbits.setUniform('u_colors', planets.map(planet => planet.color).flat());
  rect(0, 0, width, height);
}
