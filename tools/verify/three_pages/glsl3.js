import * as THREE from "three";
import { show } from "./stage.js";

const glsl = String.raw;
show({
  glslVersion: THREE.GLSL3,
  defines: { RINGS: 7, SOFT: true, UNUSED: false, TINT: "vec3(1, .6, .3)" },
  fragmentShader: glsl`in vec2 vUv;
    layout(location = 0) out vec4 result;
    void main() {
      float d = sin(float(RINGS) * 6. * length(vUv - .5));
      #if defined(SOFT) && !defined(UNUSED) && __VERSION__ == 300
      d = smoothstep(0., 2. * fwidth(d), d);
      #endif
      result = vec4(d * TINT, luminance(vec3(1)));
    }`,
});
