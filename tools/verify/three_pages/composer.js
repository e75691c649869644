import * as THREE from "three";
import { EffectComposer } from "three/addons/postprocessing/EffectComposer.js";
import { OutputPass } from "three/addons/postprocessing/OutputPass.js";
import { RenderPass } from "three/addons/postprocessing/RenderPass.js";
import { ShaderPass } from "three/addons/postprocessing/ShaderPass.js";
import { camera, renderer, sceneOf, vertexShader } from "./stage.js";

const Ripple = {
  uniforms: { tDiffuse: { value: null }, amount: { value: 0.02 } },
  vertexShader,
  fragmentShader: `uniform sampler2D tDiffuse;
    uniform float amount;
    varying vec2 vUv;
    void main() { gl_FragColor = 1.5 * texture2D(tDiffuse, vUv + amount * sin(20. * vUv.yx)); }`,
};
renderer.toneMapping = THREE.ReinhardToneMapping;
const composer = new EffectComposer(renderer);
composer.addPass(new RenderPass(sceneOf(new THREE.MeshBasicMaterial({ color: "#ffc0a0", map: new THREE.TextureLoader().load("picture.png") })), camera));
for (const pass of [new ShaderPass(Ripple), new ShaderPass(Ripple), new OutputPass()]) composer.addPass(pass);
composer.passes[2].uniforms.amount.value = -0.05;
renderer.setAnimationLoop(() => composer.render());
