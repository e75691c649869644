/*{
  "ISFVSN": "2",
  "DESCRIPTION": "IMG_SIZE, and coordinates outside the image.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"}
  ]
}*/
void main() {
  vec2 size = IMG_SIZE(inputImage);
  vec2 uv = (gl_FragCoord.xy - .5 * RENDERSIZE) / size + .5;
  gl_FragColor = IMG_NORM_PIXEL(inputImage, uv);
}
