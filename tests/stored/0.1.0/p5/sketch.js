// "Every input" by mainimage
// https://www.shadertoy.com/view/Stored
// Licence: MIT

let bufferAShader, cubeAShader, imageShader, soundShader, manifest, passes, seconds;

function preload() {
  bufferAShader = loadShader('shader.vert', 'buffer-a.frag');
  cubeAShader = loadShader('shader.vert', 'cube-a.frag');
  imageShader = loadShader('shader.vert', 'image.frag');
  soundShader = loadShader('shader.vert', 'sound.frag');
  manifest = loadManifest('manifest.json');
}

function setup() {
  createCanvas(windowWidth, windowHeight, WEBGL);
  pixelDensity(1); // So that a pixel of the shader is one of width and height.
  noStroke();
  background(0);
  passes = new Passes(drawingContext, manifest); // It binds the buffers and the textures.
}

function windowResized() {
  resizeCanvas(windowWidth, windowHeight);
}

function draw() {
  seconds = millis() / 1000;
  useShader(bufferAShader);
  passes.draw('Buffer A', seconds);
  useShader(cubeAShader);
  passes.draw('Cube A', seconds);
  useShader(imageShader);
  passes.draw('Image', seconds);
  useShader(soundShader);
  passes.draw('Sound', seconds);
}

function useShader(program) {
  shader(program);
  program.useProgram();
  program.setUniform('iRayOrigin', [0, 0, 0]);
  program.setUniform('iResolution', [width, height, 1]);
  program.setUniform('iSampleRate', 44100);
}
