#if __VERSION__ <= 120
varying vec2 left, right;
#else
out vec2 left, right;
#endif
void main() {
  isf_vertShaderInit();
  left = clamp(isf_FragNormCoord - vec2(reach / RENDERSIZE.x, 0), 0., 1.);
  right = clamp(isf_FragNormCoord + vec2(reach / RENDERSIZE.x, 0), 0., 1.);
}
