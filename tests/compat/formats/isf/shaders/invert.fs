/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The smallest filter.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"}
  ]
}*/
void main() { gl_FragColor = vec4(1. - IMG_THIS_PIXEL(inputImage).rgb, 1); }
