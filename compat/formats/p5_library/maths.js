// p5.js's constants, calculations, random numbers, noise and conversions.

// Everything in `api` becomes a global, and a member of a sketch in instance mode.
const api = {
  PI: Math.PI, TWO_PI: 2 * Math.PI, TAU: 2 * Math.PI, HALF_PI: Math.PI / 2, QUARTER_PI: Math.PI / 4,
  P2D: "p2d", BLEND: "source-over", ADD: "lighter", DARKEST: "darken", LIGHTEST: "lighten", REPLACE: "copy",
  REMOVE: "destination-out", UNSIGNED_BYTE: "unsigned-byte", HALF_FLOAT: "half-float", UNSIGNED_INT: "unsigned-int",
};
for (const name of `WEBGL WEBGL2 WEBGPU DEGREES RADIANS CORNER CORNERS CENTER RADIUS LEFT RIGHT TOP BOTTOM BASELINE
    RGB RGBA HSB HSL CLAMP REPEAT MIRROR NEAREST LINEAR FLOAT IMAGE NORMAL VIDEO AUDIO CLOSE OPEN CHORD PIE POINTS
    LINES TRIANGLES TRIANGLE_STRIP TRIANGLE_FAN QUADS QUAD_STRIP TESS PATH MULTIPLY SCREEN EXCLUSION SUBTRACT
    DIFFERENCE OVERLAY HARD_LIGHT SOFT_LIGHT DODGE BURN THRESHOLD GRAY OPAQUE INVERT POSTERIZE BLUR ERODE DILATE
    ROUND SQUARE PROJECT MITER BEVEL ARROW CROSS HAND MOVE TEXT WAIT BOLD ITALIC BOLDITALIC CONTAIN COVER
    AUTO`.split(/\s+/)) {
  api[name] = name.toLowerCase();
}

let usesDegrees = false;
const toRadians = (angle) => (usesDegrees ? (angle * Math.PI) / 180 : angle);
const fromRadians = (angle) => (usesDegrees ? (angle * 180) / Math.PI : angle);

const lerp = (from, to, amount) => amount * (to - from) + from;
const forEachOf = (convert) => (value, ...rest) =>
  Array.isArray(value) ? value.map((each) => convert(each, ...rest)) : convert(value, ...rest);

for (const name of ["abs", "ceil", "exp", "floor", "log", "pow", "sqrt"]) api[name] = (x, y) => Math[name](x, y);
for (const name of ["sin", "cos", "tan"]) api[name] = (angle) => Math[name](toRadians(angle));
for (const name of ["asin", "acos", "atan", "atan2"]) api[name] = (y, x) => fromRadians(Math[name](y, x));
for (const name of ["min", "max"]) api[name] = (...values) => Math[name](...values.flat());

Object.assign(api, {
  angleMode(mode) {
    if (mode !== undefined) usesDegrees = mode === "degrees";
    return usesDegrees ? "degrees" : "radians";
  },
  radians: (angle) => (angle * Math.PI) / 180,
  degrees: (angle) => (angle * 180) / Math.PI,
  constrain: clamp,
  lerp,
  map(value, low, high, newLow, newHigh, isClamped) {
    const mapped = ((value - low) / (high - low)) * (newHigh - newLow) + newLow;
    return isClamped ? clamp(mapped, Math.min(newLow, newHigh), Math.max(newLow, newHigh)) : mapped;
  },
  norm: (value, low, high) => (value - low) / (high - low),
  dist: (...at) => Math.hypot(...at.slice(0, at.length / 2).map((start, i) => at[at.length / 2 + i] - start)),
  mag: (x, y) => Math.hypot(x, y),
  sq: (value) => value * value,
  fract: (value) => value - Math.floor(value),
  round: (value, decimals = 0) => Math.round(value * 10 ** decimals) / 10 ** decimals,
  int: forEachOf((value, radix = 10) => (typeof value === "string" ? parseInt(value, radix) : Math.trunc(value))),
  float: forEachOf((value) => (isNumber(value) ? value : parseFloat(value))),
  str: forEachOf(String),
  boolean: forEachOf((value) => (typeof value === "string" ? value.toLowerCase() === "true" : value != 0)),
  char: forEachOf((code) => String.fromCharCode(code)),
  unhex: forEachOf((digits) => parseInt(digits, 16)),
  hex: forEachOf((value, digits = 8) => (value >>> 0).toString(16).toUpperCase().padStart(digits, "0").slice(-digits)),
  nf: forEachOf((value, left = 0, right) => {
    const [whole, fraction] = (right === undefined ? String(Math.abs(value)) : Math.abs(value).toFixed(right)).split(".");
    return (value < 0 ? "-" : "") + whole.padStart(left, "0") + (fraction ? "." + fraction : "");
  }),
  join: (list, separator) => list.join(separator),
  split: (text, separator) => text.split(separator),
  trim: forEachOf((text) => text.trim()),
  append: (list, value) => (list.push(value), list),
  concat: (first, second) => first.concat(second),
  reverse: (list) => list.reverse(),
});

// A seeded sketch must get p5.js's own numbers, so this is its linear congruential generator.
function seededGenerator(seed) {
  let state = (seed ?? Math.random() * 2 ** 32) >>> 0;
  return () => (state = (1664525 * state + 1013904223) % 2 ** 32) / 2 ** 32;
}

let nextRandom = () => Math.random();
let spareGaussian;

Object.assign(api, {
  randomSeed(seed) {
    nextRandom = seededGenerator(seed);
    spareGaussian = undefined;
  },
  random(first = 1, second) {
    if (Array.isArray(first)) return first[Math.floor(nextRandom() * first.length)];
    if (second === undefined) return nextRandom() * first;
    return lerp(Math.min(first, second), Math.max(first, second), nextRandom());
  },
  // Marsaglia's polar method gives two numbers at a time.
  randomGaussian(mean = 0, deviation = 1) {
    let value = spareGaussian;
    spareGaussian = undefined;
    while (value === undefined) {
      const [x, y] = [2 * nextRandom() - 1, 2 * nextRandom() - 1];
      const square = x * x + y * y;
      if (square < 1) [value, spareGaussian] = [x, y].map((each) => each * Math.sqrt((-2 * Math.log(square)) / square));
    }
    return value * deviation + mean;
  },
  shuffle(list, isInPlace) {
    const result = isInPlace ? list : [...list];
    for (let count = result.length; count > 1; count--) {
      const other = Math.floor(nextRandom() * count);
      [result[count - 1], result[other]] = [result[other], result[count - 1]];
    }
    return result;
  },
});

// p5.js's noise is value noise on a lattice of 16 by 16 by 16 that wraps around, with cosine interpolation.
const lattice = { values: undefined, octaves: 4, falloff: 0.5 };

function noiseOctave(x, y, z) {
  const corner = Math.floor(x) + (Math.floor(y) << 4) + (Math.floor(z) << 8);
  const [u, v, w] = [x, y, z].map((each) => (1 - Math.cos((each % 1) * Math.PI)) / 2);
  const row = (at) => lerp(lattice.values[at & 4095], lattice.values[(at + 1) & 4095], u);
  const plane = (at) => lerp(row(at), row(at + 16), v);
  return lerp(plane(corner), plane(corner + 256), w);
}

Object.assign(api, {
  noiseSeed(seed) {
    lattice.values = Array.from({ length: 4096 }, seededGenerator(seed));
  },
  noiseDetail(octaves, falloff) {
    if (octaves > 0) lattice.octaves = octaves;
    if (falloff > 0) lattice.falloff = falloff;
  },
  noise(x, y = 0, z = 0) {
    lattice.values ??= Array.from({ length: 4096 }, Math.random);
    let sum = 0;
    for (let octave = 0; octave < lattice.octaves; octave++) {
      const [u, v, w] = [x, y, z].map((each) => Math.abs(each) * 2 ** octave);
      sum += 0.5 * lattice.falloff ** octave * noiseOctave(u, v, w);
    }
    return sum;
  },
});
