/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The time, the frame and the size.",
  "INPUTS": []
}*/
void main() {
  vec2 p = gl_FragCoord.xy / RENDERSIZE;
  gl_FragColor = vec4(fract(p.x + TIME), fract(isf_FragNormCoord.y + float(FRAMEINDEX) / 8.), 20. * TIMEDELTA, 1);
}
