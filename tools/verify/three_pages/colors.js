import * as THREE from "three";
import { show } from "./stage.js";

const colors = [0xff8800, "#3ac", "rgb(10, 200, 90)", "hsl(280, 60%, 50%)", "tomato"].map((each) => new THREE.Color(each));
colors.push(new THREE.Color(0.2, 0.4, 0.6), new THREE.Color().setHSL(0.1, 0.8, 0.4), colors[0].clone().lerp(colors[1], 0.3).offsetHSL(0.2, 0, 0.1));
show({
  uniforms: { colors: { value: colors } },
  fragmentShader: `uniform vec3 colors[${colors.length}];
    varying vec2 vUv;
    void main() {
      gl_FragColor = vec4(colors[int(vUv.x * 8.)], 1);
      if (vUv.y > .5) {
        #include <colorspace_fragment>
      }
    }`,
});
