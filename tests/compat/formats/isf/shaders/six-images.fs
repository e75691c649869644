/*{
  "ISFVSN": "2",
  "DESCRIPTION": "More images than Shadertoy has channels.",
  "IMPORTED": {"tile0": {"PATH": "tile.png"}, "tile1": {"PATH": "tile.png"}, "tile2": {"PATH": "tile.png"}, "tile3": {"PATH": "tile.png"}, "tile4": {"PATH": "tile.png"}, "tile5": {"PATH": "tile.png"}},
  "INPUTS": []
}*/
void main() {
  vec2 a = isf_FragNormCoord, b = a.yx, c = 1. - a, d = 1. - b;
  gl_FragColor = vec4(IMG_NORM_PIXEL(tile0, a).r * IMG_NORM_PIXEL(tile1, b).g, IMG_NORM_PIXEL(tile2, c).g *
      IMG_NORM_PIXEL(tile3, d).b, IMG_NORM_PIXEL(tile4, b).b + IMG_NORM_PIXEL(tile5, c).r, 1);
}
