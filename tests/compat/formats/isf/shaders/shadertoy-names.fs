/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Inputs and globals with the names of Shadertoy's uniforms.",
  "INPUTS": [
    {"NAME": "iMouse", "TYPE": "point2D", "DEFAULT": [40, 20]},
    {"NAME": "iChannel1", "TYPE": "image"}
  ]
}*/
vec3 iResolution = vec3(RENDERSIZE, 1);
float iTime = 2. * TIME;
void mainImage(out vec4 color, in vec2 pixel) {
  color = IMG_NORM_PIXEL(iChannel1, pixel / iResolution.xy) * smoothstep(10., 30. + iTime, distance(pixel, iMouse));
}
void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }
