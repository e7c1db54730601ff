// Every sound is filtered noise.

import {Vector3} from 'three';

/** The filter's frequency at first and at last, in Hz; seconds; and loudness. */
const SOUNDS = {
  gun: [1100, 60, 1.1, 0.9],
  hit: [3000, 250, 0.4, 0.8],
  splash: [2500, 700, 0.7, 0.16],
  thunder: [260, 40, 4, 1.2],
};
const HALF_LOUD = 40; // metres

export class Sound {
  /** @param {import('three').Camera} listener */
  constructor(listener) {
    this.listener = listener;
    /** @type {{context: AudioContext, noise: AudioBuffer, wind: GainNode} | undefined} */
    this.audio = undefined;
    this.on = false;
    document.addEventListener('visibilitychange', () => this.turn(this.on));
  }

  /** Browsers allow this only after a click or a key. */
  turn(/** @type {boolean} */ on) {
    this.on = on;
    if (on && !this.audio) {
      const context = new AudioContext();
      const noise = context.createBuffer(1, 3 * context.sampleRate, context.sampleRate);
      noise.copyToChannel(new Float32Array(noise.length).map(() => 2 * Math.random() - 1), 0);
      this.audio = {context, noise, wind: new GainNode(context, {gain: 0})};
      this.voice(this.audio, 420).filter.connect(this.audio.wind).connect(context.destination);
    }
    this.audio?.context[on && !document.hidden ? 'resume' : 'suspend']();
  }

  /**
   * @param {{context: AudioContext, noise: AudioBuffer}} audio
   * @param {number} frequency
   */
  voice({context, noise}, frequency) {
    const source = new AudioBufferSourceNode(context, {buffer: noise, loop: true});
    const filter = new BiquadFilterNode(context, {frequency});
    source.connect(filter);
    source.start(0, noise.duration * Math.random());
    return {source, filter};
  }

  /** @param {number} gloom */
  blow(gloom) {
    if (this.audio) {
      const swell = 1 + 0.3 * Math.sin(0.9 * this.audio.context.currentTime);
      this.audio.wind.gain.value = (0.05 + 0.2 * gloom) * swell;
    }
  }

  /** @type {(name: keyof typeof SOUNDS, at?: Vector3) => void} */
  play(name, at) {
    if (!this.on || !this.audio) {
      return;
    }
    const {context} = this.audio;
    const [first, last, seconds, loudness] = SOUNDS[name];
    const heard = at ? at.clone().applyMatrix4(this.listener.matrixWorldInverse) : new Vector3();
    const gain = new GainNode(context, {gain: loudness / (1 + (heard.length() / HALF_LOUD) ** 2)});
    const {source, filter} = this.voice(this.audio, first);
    const end = context.currentTime + seconds;
    filter.frequency.exponentialRampToValueAtTime(last, end);
    gain.gain.exponentialRampToValueAtTime(1e-3, end);
    filter.connect(gain).connect(new StereoPannerNode(context, {pan: heard.normalize().x}))
      .connect(context.destination);
    source.stop(end);
  }
}
