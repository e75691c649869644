// Moire: two sets of ripples, one of which follows the pointer. In the manner of wgld.org, where mouse.y points down.
precision mediump float;
uniform float time;
uniform vec2 mouse;
uniform vec2 resolution;

void main(void) {
  float side = min(resolution.x, resolution.y);
  vec2 p = (2. * gl_FragCoord.xy - resolution) / side;
  vec2 pointer = (2. * vec2(mouse.x, 1. - mouse.y) - 1.) * resolution / side;
  vec2 drifter = .55 * vec2(cos(.3 * time), sin(.4 * time));

  float a = distance(p, pointer);
  float b = distance(p, drifter);
  vec3 phase = vec3(0., .5, 1.) - 3. * time;
  vec3 wave = sin(34. * a + phase) / (1. + a) + sin(34. * b + phase) / (1. + b);
  gl_FragColor = vec4(vec3(.03, .05, .1) + wave * wave * vec3(.2, .36, .5), 1.);
}
