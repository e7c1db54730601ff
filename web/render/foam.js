// A map of the foam that splashes and wakes have left around the camera's target.

import {clamp} from '../math.js';
import {Attributes, created, makeTexture, makeVertexArray} from './gl.js';

const SIDE = 512;

export class FoamMap {
  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('./gl.js').Program} program
   * @param {number} tickRate
   */
  constructor(gl, program, tickRate) {
    this.gl = gl;
    this.program = program;
    this.tickRate = tickRate;
    this.texture = makeTexture(gl, {format: gl.R8, width: SIDE});
    this.framebuffer = created(gl.createFramebuffer());
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.texture, 0);
    this.array = makeVertexArray(gl);
    this.marks = new Attributes(gl, [2, 3], {perInstance: true});
  }

  /**
   * Gives the uniforms with which the water reads it.
   * @param {import('../playback.js').Moment} moment
   * @param {import('../camera.js').View} view
   */
  draw({frame, tick}, {origin, target, distance}) {
    const {gl} = this;
    const later = (tick - frame.tick) / this.tickRate;
    const {count} = this.marks.fill(frame.trails.flatMap(([x, z, radius, speed, age]) =>
      [x - origin[0], z - origin[2], radius, speed, age + later]));
    const uFoamArea = [target[0], target[2], clamp(2 * distance, 80, 600)];
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    gl.viewport(0, 0, SIDE, SIDE);
    gl.clear(gl.COLOR_BUFFER_BIT);
    this.program.use({uFoamArea});
    gl.bindVertexArray(this.array);
    gl.enable(gl.BLEND);
    gl.blendEquation(gl.MAX);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
    gl.blendEquation(gl.FUNC_ADD);
    gl.disable(gl.BLEND);
    return {uFoamArea, uFoam: this.texture};
  }
}
