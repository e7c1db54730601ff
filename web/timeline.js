// Which time is shown: back through a live server's rewind window, or anywhere in a recording.

import {clamp} from './math.js';
import {Playback} from './playback.js';

const LONGEST_STRIDE = 0.25; // seconds: a slow machine plays a recording slowly, without skipping
const LONGEST_LEAD = 0.5; // seconds that a recording's cursor may run ahead of its frames

export class Timeline {
  /** @param {import('./packets.js').World} world */
  constructor(world) {
    this.world = world;
    this.playback = new Playback(world);
    this.playing = true;
    this.range = world.live ? [-world.rewindTicks, 0] : [world.firstTick, world.lastTick];
    // A recording's tick, or ticks from a server's present, which stands still in a pause.
    this.cursor = world.live ? 0 : world.firstTick;
    this.take = 0;
  }

  /** Whether the page is moving among the frames that it has, which the server no longer keeps. */
  get inKeptFrames() {
    return this.world.live && !this.playing && this.playback.frames.length > 0;
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    if (playing && !this.playing) {
      this.take++;
      if (!this.world.live && this.cursor >= this.world.lastTick) {
        this.cursor = this.world.firstTick;
      }
    }
    this.playing = playing;
  }

  /** @param {number} cursor */
  seek(cursor) {
    const [least, most] = this.range;
    if (this.inKeptFrames) {
      const {present} = this.playback.newest;
      const tick = this.playback.keptTickNear(present + cursor, Math.sign(cursor - this.cursor));
      this.cursor = clamp(tick - present, least, most);
    } else {
      this.cursor = clamp(Math.round(cursor), least, most);
      this.take++;
    }
  }

  /**
   * The time to ask the server for, if any. A live server's past soon leaves its window, so a page
   * that pauses asks for one still, and then for nothing.
   * @returns {{tick: number} | {ago: number} | {still: number} | null}
   */
  wanted() {
    const {newest} = this.playback;
    if (!this.world.live) {
      return {tick: Math.floor(this.cursor)};
    }
    if (this.playing) {
      return {ago: -this.cursor};
    }
    return newest?.still && newest.take === this.take ? null : {still: 1};
  }

  /**
   * Whether a frame is not yet of the time that was chosen.
   * @param {import('./playback.js').Frame} frame
   */
  isAwaiting({take, tick}) {
    const stopped = !this.world.live && !this.playing;
    return stopped ? tick !== Math.floor(this.cursor) : take !== this.take;
  }

  /**
   * Needs a frame.
   * @param {number} seconds since the last call
   * @param {number} speed of a recording; 0 holds it
   */
  advance(seconds, speed) {
    const {world, playback} = this;
    const {present, take} = playback.newest;
    if (this.inKeptFrames) {
      playback.moveTo(playback.keptTickNear(present + this.cursor));
      this.cursor = Math.max(playback.tick - present, this.range[0]);
    } else if (world.live) {
      playback.advance(seconds, 1);
    } else if (this.playing && speed > 0 && take === this.take) {
      playback.advance(seconds, speed);
      this.playOn(seconds, speed * world.tickRate);
    } else {
      playback.moveTo(Infinity);
    }
  }

  /** @type {(seconds: number, ticksASecond: number) => void} */
  playOn(seconds, ticksASecond) {
    const {lastTick} = this.world;
    const {tick} = this.playback.newest;
    const stride = Math.min(seconds, LONGEST_STRIDE) * ticksASecond;
    this.cursor = Math.min(this.cursor + stride, tick + 1 + LONGEST_LEAD * ticksASecond, lastTick);
    if (tick === lastTick) {
      this.setPlaying(false);
    }
  }
}
