void main() {
  isf_vertShaderInit();
  gl_Position.w = 1.5 + tilt * gl_Position.x;
}
