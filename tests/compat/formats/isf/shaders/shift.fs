/*{
  "ISFVSN": "2",
  "DESCRIPTION": "IMG_PIXEL on an input of another size than the window's.",
  "INPUTS": [
    {"NAME": "offset", "TYPE": "float", "DEFAULT": 6},
    {"NAME": "inputImage", "TYPE": "image"}
  ]
}*/
void main() {
  vec2 left = gl_FragCoord.xy - vec2(offset, 0);
  gl_FragColor = vec4(IMG_PIXEL(inputImage, left).r, IMG_THIS_NORM_PIXEL(inputImage).gb, 1);
}
