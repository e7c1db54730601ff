// Keeps the latest frames, and plays smoothly between them, a little behind the newest.

import {blendRotations, clamp, easing, length, lerp, sub} from './math.js';

/** @typedef {import('./packets.js').Body} Body */

/**
 * What a frame was asked for with. Frames of one `take` follow on from each other: a seek, or the
 * end of a pause, begins another. A live page pauses on a `still`, which has every overlay.
 * @typedef {object} Terms
 * @property {number} take
 * @property {boolean} still
 * @property {number} selected
 * @property {number} layers
 * @property {number} flowReach
 */

/** @typedef {import('./packets.js').Frame & Terms} Frame */

/**
 * What to draw: bodies and water at one fractional tick, and the frame at or before it.
 * @typedef {{tick: number, frame: Frame, bodies: Map<number, Body>}} Moment
 */

const MAX_FRAMES = 256;
const FRAMES_BEHIND = 2;
const TELEPORT_SPEED = 200; // m/s: a body that seems faster has been placed, and is not smoothed

export class Playback {
  /** @param {import('./packets.js').World} world */
  constructor(world) {
    this.world = world;
    /** @type {Frame[]} */
    this.frames = [];
    this.tick = 0;
    this.gap = 3; // the usual ticks between frames
  }

  /** Undefined until the first has come. */
  get newest() {
    return this.frames[this.frames.length - 1];
  }

  /**
   * A frame replaces any that are not older. After a jump it stands alone.
   * @param {Frame} frame
   */
  add(frame) {
    const {tickRate, rewindTicks} = this.world;
    this.frames = this.frames
      .filter(({tick, take}) => tick < frame.tick && take === frame.take)
      .slice(-MAX_FRAMES);
    const gap = this.newest ? frame.tick - this.newest.tick : Infinity;
    if (gap > 2 * tickRate) {
      this.frames = [];
    } else if (!frame.still) {
      this.gap += 0.1 * (gap - this.gap);
    }
    this.frames.push(frame);
    while (this.frames.length > 2 && this.frames[1].tick < frame.tick - rewindTicks - tickRate) {
      this.frames.shift();
    }
  }

  /**
   * Runs on, and leans gently towards its place behind the newest frame.
   * @param {number} seconds
   * @param {number} speed
   */
  advance(seconds, speed) {
    const running = this.tick + seconds * speed * this.world.tickRate;
    const place = this.newest.tick - FRAMES_BEHIND * this.gap;
    this.moveTo(running + (place - running) * easing(seconds, 0.5));
  }

  /** @param {number} tick */
  moveTo(tick) {
    this.tick = clamp(tick, this.frames[0].tick, this.newest.tick);
  }

  /**
   * The nearest tick that has a frame. With a `way` of 1 or -1, the nearest on that side, if any.
   * @type {(tick: number, way?: number) => number}
   */
  keptTickNear(tick, way = 0) {
    const ticks = this.frames.map((frame) => frame.tick)
      .sort((a, b) => Math.abs(a - tick) - Math.abs(b - tick));
    return ticks.find((each) => (each - tick) * way >= 0) ?? ticks[0];
  }

  /** @returns {Moment} */
  moment() {
    const {tick, frames} = this;
    const after = frames.findIndex((each) => each.tick > tick);
    if (after <= 0) {
      return {tick, frame: this.newest, bodies: this.newest.bodies};
    }
    const [frame, next] = frames.slice(after - 1);
    const share = (tick - frame.tick) / (next.tick - frame.tick);
    const farthest = TELEPORT_SPEED * (next.tick - frame.tick) / this.world.tickRate;
    const bodies = new Map(frame.bodies);
    for (const [id, from] of frame.bodies) {
      const to = next.bodies.get(id);
      if (to && length(sub(to.position, from.position)) < farthest) {
        bodies.set(id, {
          ...from,
          position: lerp(from.position, to.position, share),
          rotation: blendRotations(from.rotation, to.rotation, share),
        });
      }
    }
    return {tick, frame, bodies};
  }
}
