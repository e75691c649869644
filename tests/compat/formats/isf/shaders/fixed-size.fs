/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A small last target is stretched over the window.",
  "PASSES": [
    {"TARGET": "cells", "WIDTH": 8, "HEIGHT": "5"}
  ],
  "INPUTS": []
}*/
void main() { gl_FragColor = vec4(mod(floor(gl_FragCoord.xy), 2.), RENDERSIZE.y / RENDERSIZE.x, 1); }
