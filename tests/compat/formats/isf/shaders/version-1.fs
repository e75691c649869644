/*{
  "DESCRIPTION": "The names and the header of version 1.",
  "PERSISTENT_BUFFERS": ["sum"],
  "PASSES": [
    {"TARGET": "sum"}
  ],
  "INPUTS": []
}*/
varying vec2 turned;
void main() { gl_FragColor = vec4(IMG_THIS_PIXEL(sum).rg + .04 * turned, vv_FragNormCoord.x, 1); }
