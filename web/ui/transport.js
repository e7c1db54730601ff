// The bar that plays, pauses and seeks, and says which time the picture is of.

import {element, find, setText} from './dom.js';
import {fixed} from './format.js';

/** @typedef {import('../playback.js').Moment} Moment */
/** @typedef {import('../feed.js').Trouble} Trouble */

/** @param {number} seconds */
function minutesAndSeconds(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;
}

export class Transport {
  /** @param {import('../timeline.js').Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.held = false; // the slider is being dragged
    this.slider = find('time', HTMLInputElement);
    this.speeds = find('speed', HTMLSelectElement);

    const [least, most] = timeline.range;
    this.speeds.hidden = timeline.world.live;
    Object.assign(this.slider, {min: least, max: most, disabled: least === most});
    this.slider.addEventListener('input', () => {
      timeline.seek(this.slider.valueAsNumber);
      this.showControls();
    });
    this.slider.addEventListener('pointerdown', ({button}) => (this.held = button === 0));
    for (const ending of ['pointerup', 'pointercancel', 'blur']) {
      window.addEventListener(ending, () => (this.held = false));
    }
    element('play').addEventListener('click', () => this.toggle());
    this.showControls();
  }

  /** Of a recording, which waits while the slider is held. */
  get speed() {
    return this.held ? 0 : Number(this.speeds.value);
  }

  toggle() {
    this.timeline.setPlaying(!this.timeline.playing);
    this.showControls();
  }

  showControls() {
    setText('play', this.timeline.playing ? 'Pause' : 'Play');
    this.slider.value = String(Math.floor(this.timeline.cursor));
  }

  /** @type {(moment: Moment, trouble: Trouble) => void} */
  show(moment, trouble) {
    const parts = [`tick ${Math.floor(moment.tick)}`, ...this.describe(moment, trouble)];
    setText('clock', parts.filter(Boolean).join(' · '));
    this.showControls();
  }

  /**
   * Ages come from the frames, never from what was asked for.
   * @type {(moment: Moment, trouble: Trouble) => string[]}
   */
  describe({tick, frame}, trouble) {
    const {timeline} = this;
    const {live, tickRate} = timeline.world;
    const awaiting = timeline.isAwaiting(frame);
    if (!live) {
      return [minutesAndSeconds(tick / tickRate), awaiting ? 'seeking…' : ''];
    }
    if (!timeline.playing) {
      const ticks = timeline.playback.newest.present - tick;
      return [ticks > 0 ? `${fixed(ticks / tickRate)} s before the pause` : 'paused'];
    }
    if (trouble) {
      return [trouble === 'stopped' ? 'stopped' : 'no answer'];
    }
    if (awaiting) {
      return ['waiting…'];
    }
    const ticks = frame.present - frame.tick;
    return [ticks > 0 ? `${fixed(ticks / tickRate)} s ago` : 'live'];
  }
}
