export default /* glsl */ `float wave(float x) { return .5 + .5 * sin(20. * x); }`;
