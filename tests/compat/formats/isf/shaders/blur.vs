varying vec2 taps[2];
void main() {
  isf_vertShaderInit();
  vec2 offset = (PASSINDEX / 2 * 2 == PASSINDEX ? vec2(1, 0) : vec2(0, 1)) / RENDERSIZE;
  taps[0] = isf_FragNormCoord - offset;
  taps[1] = isf_FragNormCoord + offset;
}
