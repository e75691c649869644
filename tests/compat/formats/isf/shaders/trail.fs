/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The last pass has a persistent target.",
  "PASSES": [
    {"TARGET": "last", "PERSISTENT": true}
  ],
  "INPUTS": []
}*/
void main() {
  float spot = 1. - smoothstep(.08, .1, distance(isf_FragNormCoord, vec2(.1 * float(FRAMEINDEX), .5)));
  gl_FragColor = vec4(max(vec3(spot), IMG_THIS_PIXEL(last).rgb * vec3(.9, .7, .5)), 1);
}
