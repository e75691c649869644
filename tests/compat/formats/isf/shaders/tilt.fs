/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A vertex shader that has no varying, and moves the corners.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "tilt", "TYPE": "float", "DEFAULT": 0.4}
  ]
}*/
void main() { gl_FragColor = IMG_THIS_NORM_PIXEL(inputImage); }
