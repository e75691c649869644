precision highp float;

const int PLANETS = 5;
const int TRAIL = 24;

uniform vec2 r;
uniform vec2 u_trails[PLANETS * TRAIL];  // Each planet's positions, the newest first.
uniform vec3 u_colors[PLANETS];
varying vec2 vTexCoord;

float distanceToSegment(vec2 p, vec2 a, vec2 b) {
  vec2 along = b - a;
  return distance(p, a + along * clamp(dot(p - a, along) / dot(along, along), 0., 1.));
}

void main() {
  vec2 p = (vTexCoord - .5) * r / r.y;
  vec3 color = vec3(.01, .01, .03) + vec3(1., .7, .35) * .0014 / (dot(p, p) + .0003);
  for (int planet = 0; planet < PLANETS; planet++) {
    float trail = 0.;
    for (int age = 1; age < TRAIL; age++) {
      float away = distanceToSegment(p, u_trails[planet * TRAIL + age - 1], u_trails[planet * TRAIL + age]);
      trail = max(trail, (1. - float(age) / float(TRAIL)) * .0025 / (away + .0025));
    }
    vec2 offset = p - u_trails[planet * TRAIL];
    color += u_colors[planet] * (trail + .00016 / (dot(offset, offset) + .00004));
  }
  gl_FragColor = vec4(color, 1.);
}
