// What a kiosk shows when it has nothing else: slow bands of dim light. It is cheap, and repeats every ten
// minutes, so it can run for ever.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 p = (2. * fragCoord - iResolution.xy) / iResolution.y;
  float phase = 6.2831853 * iTime / 600.;
  vec3 color = vec3(.02, .025, .05);
  for (float i = 0.; i < 3.; ++i) {
    float wave = .3 * sin(p.x * (.7 + .3 * i) + phase * (11. + 6. * i) + 2. * i) + .25 * (i - 1.);
    float offset = p.y - wave;
    color += mix(vec3(.03, .13, .2), vec3(.14, .05, .18), i / 2.) / (1. + 14. * offset * offset);
  }
  fragColor = vec4(color, 1);
}
