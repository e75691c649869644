/*{
  "ISFVSN": "2",
  "DESCRIPTION": "An imported image, tiled at its own size.",
  "IMPORTED": {"tile": {"PATH": "tile.png"}},
  "INPUTS": []
}*/
void main() {
  vec2 uv = fract(gl_FragCoord.xy / IMG_SIZE(tile) / 4.);
  gl_FragColor = IMG_NORM_PIXEL(tile, uv);
}
