/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A target with FLOAT holds any value.",
  "PASSES": [
    {"TARGET": "ramp", "FLOAT": true},
    {}
  ],
  "INPUTS": []
}*/
void main() {
  gl_FragColor = PASSINDEX == 0 ? vec4(200. * isf_FragNormCoord.x, .003 * isf_FragNormCoord.y, -1, 1)
                                : IMG_THIS_PIXEL(ramp) * vec4(.005, 300, -.5, 1);
}
