/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Functions and variables whose names later versions of GLSL took.",
  "INPUTS": [
    {"NAME": "sample", "TYPE": "float", "DEFAULT": 7},
    {"NAME": "texture", "TYPE": "float", "DEFAULT": 0.5}
  ]
}*/
float round(float x) { return floor(x + .25); }
#ifndef GL_ES
float distance(vec2 a, vec2 b) { return length(a - b); }
#endif
void main() {
  float buffer = round(sample * distance(isf_FragNormCoord, vec2(.5))) / sample;
  gl_FragColor = vec4(buffer, texture, 1. - buffer, 1);
}
