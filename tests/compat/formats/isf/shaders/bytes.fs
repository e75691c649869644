/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A target without FLOAT clamps and rounds.",
  "PASSES": [
    {"TARGET": "ramp"},
    {}
  ],
  "INPUTS": []
}*/
void main() {
  gl_FragColor = PASSINDEX == 0 ? vec4(2. * isf_FragNormCoord.x, .03 * isf_FragNormCoord.y, -1, 1)
                                : IMG_THIS_PIXEL(ramp) * vec4(.5, 30, -1, 1);
}
