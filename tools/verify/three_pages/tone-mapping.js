import * as THREE from "three";
import { renderer, show } from "./stage.js";

renderer.toneMapping = THREE.ACESFilmicToneMapping;
renderer.toneMappingExposure = 1.3;
show({ dithering: true, fragmentShader: `varying vec2 vUv;
  #include <common>
  #include <dithering_pars_fragment>
  void main() {
    vec3 color = 4. * vec3(vUv, vUv.x * vUv.y);
    gl_FragColor = vec4(color, 1);
    #include <tonemapping_fragment>
    if (vUv.y < .8) gl_FragColor.rgb = vUv.y < .2 ? ReinhardToneMapping(color) : vUv.y < .4 ? CineonToneMapping(color) : vUv.y < .6 ? NeutralToneMapping(color) : AgXToneMapping(color);
    #include <colorspace_fragment>
    #include <dithering_fragment>
  }` });
