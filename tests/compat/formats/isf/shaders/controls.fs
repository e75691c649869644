/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Each type of control, at its default.",
  "INPUTS": [
    {"NAME": "radius", "TYPE": "float", "LABEL": "Radius", "DEFAULT": 0.3, "MIN": 0, "MAX": 0.5},
    {"NAME": "centre", "TYPE": "point2D", "DEFAULT": [0.4, 0.6], "MIN": [0, 0], "MAX": [1, 1]},
    {"NAME": "ink", "TYPE": "color", "DEFAULT": [1, 0.5, 0.1, 1]},
    {"NAME": "hollow", "TYPE": "bool", "DEFAULT": true},
    {"NAME": "shape", "TYPE": "long", "LABEL": "Shape", "DEFAULT": 5, "VALUES": [2, 5], "LABELS": ["Disc", "Square"]},
    {"NAME": "flash", "TYPE": "event"},
    {"NAME": "unset", "TYPE": "float"}
  ]
}*/
void main() {
  vec2 p = abs(isf_FragNormCoord - centre);
  float d = (shape == 5 ? max(p.x, p.y) : length(p)) - radius;
  if (hollow) d = abs(d) - .05;
  gl_FragColor = flash ? vec4(1) : mix(ink, vec4(unset, .1, .3, 1), smoothstep(0., .03, d));
}
