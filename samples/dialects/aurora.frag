// Aurora: curtains of light over a ridge. Plain GLSL, with The Book of Shaders' uniforms.
// Move the pointer up and down to raise the curtains.
#ifdef GL_ES
precision highp float;
#endif

uniform vec2 u_resolution;
uniform vec2 u_mouse;
uniform float u_time;

float waves(float x) {
  return .5 * sin(x) + .3 * sin(2.3 * x + 1.7) + .2 * sin(5.1 * x + .4);
}

void main() {
  vec2 p = gl_FragCoord.xy / u_resolution.y;
  float lift = .2 * u_mouse.y / u_resolution.y;
  vec3 color = mix(vec3(.02, .07, .12), vec3(.01, .01, .05), p.y);

  for (int i = 0; i < 4; i++) {
    float layer = float(i);
    float x = p.x * (1.5 + .4 * layer) + 2.1 * layer;
    float height = p.y - lift - .36 - .07 * layer - .11 * waves(x + .25 * u_time);
    float rays = .65 + .35 * waves(19. * x + 3. * waves(2. * x - .4 * u_time));
    float curtain = smoothstep(-.03, .02, height) * exp(-7. * max(height, 0.) / rays);
    color += .42 * rays * curtain * mix(vec3(.1, 1., .5), vec3(.7, .2, .9), clamp(3.5 * height + .15 * layer, 0., 1.));
  }

  float ridge = .16 + .06 * waves(3. * p.x + 4.) + .012 * waves(23. * p.x);
  color *= mix(.12, 1., smoothstep(0., 2. / u_resolution.y, p.y - ridge));
  gl_FragColor = vec4(color, 1.);
}
