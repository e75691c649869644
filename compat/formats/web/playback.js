const SAMPLE_RATE = 44100;
const SOUND_SIDE = 512; // A block of sound is a square of samples with this side.

/** Plays a shader's sound, audio and video, and opens the camera and the microphone. */
class Playback {
  isPlaying = true;
  /** Is told of what the visitor should know, such as a camera that cannot be opened. */
  onNotice = (text) => console.warn(text);
  /** A button that starts the sound and then mutes it. A silent shader has none. @type {?HTMLButtonElement} */
  soundButton = null;
  #audio;
  #speakers;
  #players = [];
  #blocks = new Map();
  #soundStart = 0;
  #signal;

  /** @param {boolean} hasSound @param {AbortSignal} signal stops everything */
  constructor(hasSound, signal) {
    this.#signal = signal;
    if (hasSound) this.#openSpeakers();
    // A browser plays sound only after the visitor has done something.
    const start = ({ target }) => target !== this.soundButton && this.setPlaying(this.isPlaying);
    for (const type of ["pointerup", "keydown"]) addEventListener(type, start, { signal });
    signal.addEventListener("abort", () => {
      this.setPlaying(false);
      this.#audio?.close();
      this.soundButton?.remove();
    });
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    for (const player of this.#players) isPlaying ? player.play().catch(() => {}) : player.pause();
    if (isPlaying) this.#audio?.resume();
    else this.#stopSound();
  }

  rewind() {
    for (const player of this.#players) player.currentTime = 0;
    this.#stopSound();
  }

  /** Puts the sound button in a corner of the window. */
  showSoundButton() {
    const button = this.soundButton;
    if (!button) return;
    button.style.cssText = "position: fixed; right: 1em; bottom: 1em; min-height: 44px; padding: 0 1em";
    // p5.js takes a press anywhere in the window for one on its canvas.
    for (const type of ["pointerdown", "mousedown", "touchstart"]) button.addEventListener(type, (event) => event.stopPropagation());
    document.body.append(button);
  }

  /** @param {HTMLMediaElement} player @param {string} file names it in a notice */
  play(player, file) {
    const complain = () => this.onNotice(`This browser cannot play ${file}.`);
    player.error ? setTimeout(complain) : player.addEventListener("error", complain);
    this.#players.push(player);
    this.setPlaying(this.isPlaying);
  }

  /** @param {HTMLVideoElement} video */
  openCamera(video) {
    this.#open("camera", { video: { width: 1280, height: 720 } }, (stream) => Object.assign(video, { srcObject: stream }).play());
  }

  /** Makes an analyser for an audio element, or without one for the microphone. Muting does not affect it. */
  listenTo(element) {
    const audio = (this.#audio ??= new AudioContext());
    const analyser = audio.createAnalyser();
    if (element) {
      audio.createMediaElementSource(element).connect(analyser).connect(this.#speakers);
    } else {
      this.#open("microphone", { audio: true }, (stream) => {
        audio.createMediaStreamSource(stream).connect(analyser);
        audio.resume();
      });
    }
    return analyser;
  }

  /**
   * Keeps the Sound pass a second ahead of the image.
   * @param {number} seconds
   * @param {(firstSample: number) => Float32Array} drawBlock returns RGBA texels, with left and right in R and G
   */
  playSound(seconds, drawBlock) {
    const audio = this.#audio;
    if (audio.state !== "running" || !this.isPlaying) return;
    // The animation's clock stops in a hidden tab.
    if (Math.abs(audio.currentTime - seconds - this.#soundStart) > 1) this.#stopSound();
    if (this.#blocks.size === 0) this.#soundStart = audio.currentTime - seconds;
    const length = SOUND_SIDE ** 2;
    for (const block of [seconds, seconds + 1].map((time) => Math.floor((time * SAMPLE_RATE) / length))) {
      if (this.#blocks.has(block)) continue;
      const texels = drawBlock(block * length);
      const buffer = new AudioBuffer({ numberOfChannels: 2, length, sampleRate: SAMPLE_RATE });
      for (const side of [0, 1]) {
        buffer.getChannelData(side).forEach((_, i, samples) => {
          samples[i] = Math.min(Math.max(texels[4 * i + side], -1), 1) || 0;
        });
      }
      const node = new AudioBufferSourceNode(audio, { buffer });
      const start = this.#soundStart + (block * length) / SAMPLE_RATE;
      node.connect(this.#speakers);
      node.start(Math.max(start, 0, audio.currentTime), Math.max(audio.currentTime - start, 0));
      this.#blocks.set(block, node).delete(block - 2);
    }
  }

  #stopSound() {
    for (const node of this.#blocks.values()) node.stop();
    this.#blocks.clear();
  }

  #openSpeakers() {
    const audio = (this.#audio = new AudioContext());
    const { gain } = (this.#speakers = new GainNode(audio));
    const button = (this.soundButton = document.createElement("button"));
    let isMuted = false;
    const label = () => {
      const isBlocked = button.classList.toggle("blocked", audio.state !== "running");
      button.textContent = isBlocked ? "Turn on sound" : isMuted ? "Unmute" : "Mute";
    };
    this.#speakers.connect(audio.destination);
    audio.onstatechange = label;
    button.onclick = ({ detail: clicks }) => {
      isMuted = audio.state === "running" && !isMuted;
      gain.value = isMuted ? 0 : 1;
      audio.resume();
      this.setPlaying(this.isPlaying);
      label();
      if (clicks > 0) button.blur(); // The space bar may mean something to the shader.
    };
    label();
  }

  async #open(name, constraints, use) {
    try {
      const stream = await navigator.mediaDevices.getUserMedia(constraints);
      const close = () => stream.getTracks().forEach((track) => track.stop());
      if (this.#signal.aborted) return close();
      this.#signal.addEventListener("abort", close);
      use(stream);
    } catch {
      setTimeout(() => this.onNotice(`This shader needs the ${name}, which could not be opened.`));
    }
  }
}
