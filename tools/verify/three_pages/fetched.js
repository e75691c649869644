import * as THREE from "three";
import waves from "./shaders/waves.glsl.js";
import { show } from "./stage.js";

THREE.ShaderChunk.waves = waves;
fetch("shaders/waves.frag").then((response) => response.text()).then((fragmentShader) => show({ fragmentShader }));
