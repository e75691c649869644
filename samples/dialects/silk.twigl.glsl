// Silk: threads that noise has bent. For twigl's geekest mode (300 es), which leaves out everything but the body.
vec2 p = (2. * FC.xy - r) / r.y * rotate2D(.4);
for (float i; i < 16.; i++) {
  float bend = snoise3D(vec3(p.x * .45, i * .05, t * .2));
  o.rgb += hsv(.55 + i * .025, .7, .003) / (abs(p.y - .6 * bend + (i - 8.) * .06) + .003);
}
