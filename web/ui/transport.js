// The bar that chooses the time: back through a live server's rewind window, or anywhere in a
// recording.

import {element, find, setText} from './dom.js';

const LONGEST_STRIDE = 0.25; // seconds: a slow machine plays a recording slowly, without skipping

export class Transport {
  /**
   * @param {import('../packets.js').World} world
   * @param {import('../playback.js').Playback} playback
   */
  constructor(world, playback) {
    this.world = world;
    this.playback = playback;
    this.playing = true;
    this.held = false; // the slider is being dragged
    this.cursor = world.live ? 0 : world.firstTick; // live, it counts from the present
    this.pausedPresent = 0;
    this.slider = find('time', HTMLInputElement);
    this.speed = find('speed', HTMLSelectElement);

    this.speed.hidden = world.live;
    this.slider.min = String(world.live ? -world.rewindTicks : world.firstTick);
    this.slider.max = String(world.live ? 0 : world.lastTick);
    this.slider.value = String(this.cursor);
    this.slider.addEventListener('input', () => (this.cursor = this.slider.valueAsNumber));
    this.slider.addEventListener('pointerdown', () => (this.held = true));
    window.addEventListener('pointerup', () => (this.held = false));
    element('play').addEventListener('click', () => this.toggle());
  }

  toggle() {
    const {world} = this;
    this.playing = !this.playing;
    this.pausedPresent = (this.playback.newest?.tick ?? 0) - this.cursor;
    if (this.playing && !world.live && this.cursor >= world.lastTick) {
      this.cursor = world.firstTick;
    }
    setText('play', this.playing ? 'Pause' : 'Play');
  }

  /** @param {number} tick of a recording */
  pauseAt(tick) {
    if (!this.world.live) {
      this.slider.value = String(tick);
      this.cursor = this.slider.valueAsNumber;
      this.toggle();
    }
  }

  /**
   * The time to ask the server for. A live server's past soon leaves its window, so a paused page
   * asks for none and moves among the frames that it has.
   * @returns {Record<string, number> | null}
   */
  wanted() {
    if (!this.world.live) {
      return {tick: Math.floor(this.cursor)};
    }
    return this.playing || !this.playback.newest ? {ago: -this.cursor} : null;
  }

  /** @param {number} seconds since the last call */
  advance(seconds) {
    const {world, playback} = this;
    const speed = Number(this.speed.value);
    if (!this.playing || (this.held && !world.live)) {
      playback.moveTo(world.live ? this.pausedPresent + this.cursor : Infinity);
      return;
    }
    playback.advance(seconds, speed);
    if (!world.live) {
      const stride = Math.min(seconds, LONGEST_STRIDE) * speed * world.tickRate;
      this.cursor = Math.min(this.cursor + stride, world.lastTick);
      this.slider.value = String(Math.floor(this.cursor));
      if (this.cursor === world.lastTick && playback.newest.tick === world.lastTick) {
        this.toggle();
      }
    }
  }

  show() {
    const tick = Math.floor(this.playback.tick);
    setText('clock', `tick ${tick} · ${this.describe(tick)}`);
  }

  /** @param {number} tick */
  describe(tick) {
    const {live, tickRate} = this.world;
    if (!live) {
      const seconds = Math.floor(tick / tickRate);
      return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
    }
    if (this.cursor < 0) {
      return `${(-this.cursor / tickRate).toFixed(2)} s ago`;
    }
    return this.playing ? 'live' : 'paused';
  }
}
