// This starts our stand-in for three.js. The code before it defines `revision`, `isSnippet` and `videoSources`.

// The other files add the classes.
const THREE = {
  REVISION: String(revision), GLSL1: "100", GLSL3: "300 es",
  FrontSide: 0, BackSide: 1, DoubleSide: 2,
  NoBlending: 0, NormalBlending: 1, AdditiveBlending: 2,
  NoToneMapping: 0, LinearToneMapping: 1, ReinhardToneMapping: 2, CineonToneMapping: 3, ACESFilmicToneMapping: 4,
  AgXToneMapping: 6, NeutralToneMapping: 7,
  RepeatWrapping: 1000, ClampToEdgeWrapping: 1001, MirroredRepeatWrapping: 1002,
  NearestFilter: 1003, NearestMipmapNearestFilter: 1004, NearestMipmapLinearFilter: 1005, LinearFilter: 1006,
  LinearMipmapNearestFilter: 1007, LinearMipmapLinearFilter: 1008, LinearMipMapLinearFilter: 1008,
  UnsignedByteType: 1009, FloatType: 1015, HalfFloatType: 1016,
  RGBFormat: 1022, RGBAFormat: 1023, LuminanceFormat: 1024, RedFormat: 1028, RGFormat: 1030,
  LinearEncoding: 3000, sRGBEncoding: 3001, NoColorSpace: "", SRGBColorSpace: "srgb", LinearSRGBColorSpace: "srgb-linear",
  // From this revision on, colours are linear, and are converted from and to sRGB.
  ColorManagement: { enabled: revision >= 152 },
  // It holds only the script's own chunks. Ours are in chunks.glsl.
  ShaderChunk: new Proxy({}, { get: (own, name) => own[name] ?? `\n#include <${String(name)}>\n` }),
};

let isLoading = true; // This lasts until the end of the first frame.

const unknownValues = new WeakSet();
const isUnknown = (value) => unknownValues.has(value);

// Stands for a class or a library that we lack. It is reported when the script uses it, and not when it imports it.
function unknown(name) {
  const use = () => unsupported(name);
  const value = new Proxy(function () {}, { apply: use, construct: use, get: (_, key) => (key === "then" ? undefined : use()[key]) });
  unknownValues.add(value);
  return value;
}
unknownValues.add(inert);

// Returns what `table` has under the name of a constant's value. For any other value, it reports `what`.
function lookUp(table, value, what) {
  const name = Object.keys(table).find((each) => THREE[each] === value);
  if (name === undefined) unsupported(what);
  return table[name ?? Object.keys(table)[0]];
}
