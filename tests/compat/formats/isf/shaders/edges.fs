/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Neighbours from a vertex shader, declared for two versions of GLSL.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "reach", "TYPE": "float", "DEFAULT": 2}
  ]
}*/
#if __VERSION__ <= 120
varying vec2 left, right;
#else
in vec2 left, right;
#endif
void main() { gl_FragColor = vec4(4. * abs(IMG_NORM_PIXEL(inputImage, left) - IMG_NORM_PIXEL(inputImage, right)).rgb, 1); }
