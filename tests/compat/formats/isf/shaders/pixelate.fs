/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A size that depends on an input which the code does not use.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "cell", "TYPE": "float", "DEFAULT": 6, "MIN": 1, "MAX": 32}
  ],
  "PASSES": [
    {"TARGET": "small", "WIDTH": "floor($WIDTH / $cell)", "HEIGHT": "max(floor($HEIGHT / $cell), 1.0)"},
    {}
  ]
}*/
void main() {
  vec2 uv = (floor(isf_FragNormCoord * IMG_SIZE(small) + .001) + .5) / IMG_SIZE(small);
  gl_FragColor = PASSINDEX == 0 ? IMG_THIS_NORM_PIXEL(inputImage) : IMG_NORM_PIXEL(small, uv);
}
