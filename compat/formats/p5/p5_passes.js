/** Draws a pass on p5.js's context, with the shader that the sketch has in use. */
class Passes extends WebGlPasses {
  /** @param {WebGL2RenderingContext} gl @param {any} manifest from loadManifest() */
  constructor(gl, manifest) {
    super(gl, manifest, () => gl.getParameter(gl.CURRENT_PROGRAM));
    this.playback.showSoundButton();
  }

  /** @param {string} name of a pass @param {number} seconds */
  draw(name, seconds) {
    if (name === this.manifest.passes[0].name) this.beginFrame();
    super.draw(name, seconds);
  }
}

// Loads the manifest and the media of its channels. Call it in preload() in p5.js 1, and await it in p5.js 2.
p5.prototype.loadManifest = function (path) {
  const manifest = {};
  const loading = fetchBlob(path).then(async (blob) => loadMedia(Object.assign(manifest, JSON.parse(await blob.text())), fetchBlob));
  if (!this._decrementPreload) return loading.then(() => manifest);
  loading.then(() => this._decrementPreload());
  return manifest;
};
p5.prototype.registerPreloadMethod?.("loadManifest", p5.prototype);
