/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The variables behind the IMG_ macros.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"}
  ]
}*/
void main() {
  vec2 uv = _inputImage_imgRect.xy + isf_FragNormCoord * _inputImage_imgRect.zw;
  gl_FragColor = vec4(texture2D(inputImage, uv).rg, _inputImage_flip ? 0. : _inputImage_imgSize.x / 255., 1);
}
