/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A persistent float target that moves by a pixel in each frame.",
  "PASSES": [
    {"TARGET": "history", "PERSISTENT": true, "FLOAT": true, "WIDTH": "12"}
  ],
  "INPUTS": []
}*/
void main() {
  vec2 before = gl_FragCoord.xy - vec2(1, 0);
  gl_FragColor = before.x < 0. ? vec4(fract(isf_FragNormCoord.y + .3 * float(FRAMEINDEX)), .5, 4. * TIME, 1)
                               : vec4(IMG_PIXEL(history, before).rgb, 1);
}
