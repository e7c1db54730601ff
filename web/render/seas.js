// The water shader's uniform blocks, run on from a frame's tick to the moment that is drawn.

import {created} from './gl.js';

// The layout that src/kernel/visual/shader.c writes, in 32-bit numbers.
const SIZE = 4 * 474;
const [BLOCK_COUNT, STORM_COUNT, FIRST_BLOCK] = [4, 5, 8];
const BLOCK_SIZE = 4 * 17;
const PHASE_WORDS = [1, 9];

/**
 * Phases are integers that wrap; whatever else changes is a float.
 * @type {(sea: import('../packets.js').Sea, ticks: number) => Uint32Array}
 */
export function uniformsAfter({early, late}, ticks) {
  if (early[BLOCK_COUNT] !== late[BLOCK_COUNT] || early[STORM_COUNT] !== late[STORM_COUNT]) {
    return late;
  }
  const share = (ticks - 0.25) / 0.5;
  const words = early.slice();
  const [floats, lateFloats] = [words, late].map((each) => new Float32Array(each.buffer));
  const blocksEnd = FIRST_BLOCK + BLOCK_SIZE * early[BLOCK_COUNT];
  for (let i = 0; i < words.length; i++) {
    if (i < blocksEnd && PHASE_WORDS.includes((i - FIRST_BLOCK) % BLOCK_SIZE >> 2)) {
      words[i] += Math.round((late[i] - early[i] | 0) * share);
    } else if (early[i] !== late[i]) {
      floats[i] += (lateFloats[i] - floats[i]) * share;
    }
  }
  return words;
}

export class Seas {
  /** @param {import('./gl.js').GL} gl */
  constructor(gl) {
    this.gl = gl;
    /** @type {WebGLBuffer[]} */
    this.buffers = [];
    this.flat = this.makeBuffer();
    /** @type {Map<number, WebGLBuffer>} */
    this.filled = new Map();
  }

  makeBuffer() {
    const {gl} = this;
    const buffer = created(gl.createBuffer());
    gl.bindBuffer(gl.UNIFORM_BUFFER, buffer);
    gl.bufferData(gl.UNIFORM_BUFFER, 4 * SIZE, gl.DYNAMIC_DRAW);
    return buffer;
  }

  /** @param {import('../playback.js').Moment} moment */
  fill({frame, tick}) {
    const {gl, buffers, filled} = this;
    filled.clear();
    for (const [water, sea] of frame.seas) {
      if (sea.early.length > 0) {
        buffers[filled.size] = buffers[filled.size] || this.makeBuffer();
        gl.bindBuffer(gl.UNIFORM_BUFFER, buffers[filled.size]);
        gl.bufferSubData(gl.UNIFORM_BUFFER, 0, uniformsAfter(sea, tick - frame.tick));
        filled.set(water, buffers[filled.size]);
      }
    }
  }

  /**
   * Binds a water's block, or else a flat one at level 0, and says whether it had one.
   * @param {number} water
   */
  bind(water) {
    this.gl.bindBufferBase(this.gl.UNIFORM_BUFFER, 0, this.filled.get(water) || this.flat);
    return this.filled.has(water);
  }
}
