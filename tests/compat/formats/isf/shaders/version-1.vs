varying vec2 turned;
void main() {
  vv_vertShaderInit();
  turned = vec2(vv_FragNormCoord.y, 1. - vv_FragNormCoord.x);
}
