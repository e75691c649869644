/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Discarded pixels of a temporary target are transparent.",
  "PASSES": [
    {"TARGET": "mask"},
    {}
  ],
  "INPUTS": []
}*/
void main() {
  if (PASSINDEX == 0 && length(isf_FragNormCoord - .5) < .3) discard;
  gl_FragColor = PASSINDEX == 0 ? vec4(1, .6, 0, 1) : vec4(IMG_THIS_PIXEL(mask).rga, 1);
}
