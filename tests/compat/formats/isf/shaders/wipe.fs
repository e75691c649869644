/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A transition.",
  "INPUTS": [
    {"NAME": "progress", "TYPE": "float", "DEFAULT": 0.4},
    {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "endImage", "TYPE": "image"}
  ]
}*/
void main() {
  float edge = smoothstep(-.1, .1, progress - dot(isf_FragNormCoord, vec2(.7, .3)));
  gl_FragColor = mix(IMG_THIS_NORM_PIXEL(startImage), IMG_THIS_NORM_PIXEL(endImage), edge);
}
