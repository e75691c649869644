// Comets: their tails are the frame before, faded. For GLSL Sandbox; they circle the pointer.
#ifdef GL_ES
precision highp float;
#endif

uniform float time;
uniform vec2 mouse;
uniform vec2 resolution;
uniform vec2 surfaceSize;
uniform sampler2D backbuffer;
varying vec2 surfacePosition;

void main(void) {
  vec2 p = surfacePosition - (mouse - .5) * surfaceSize;
  vec3 light = vec3(0.);
  for (float i = 1.; i <= 7.; i++) {
    float angle = time * (1.5 - .1 * i) + 2.4 * i;
    vec2 comet = vec2(.1 * i * cos(angle), .055 * i * sin(angle + .3 * i));
    vec3 tint = .6 + .4 * cos(i + vec3(0., 2., 4.));
    light += tint * .00022 / (dot(p - comet, p - comet) + .00008);
  }
  vec3 before = texture2D(backbuffer, gl_FragCoord.xy / resolution).rgb;
  gl_FragColor = vec4(max(light, .985 * before - .003), 1.);
}
