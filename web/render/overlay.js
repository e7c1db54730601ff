// Draws the server's debug shapes as lines of even width, moved along with their bodies.

import {add, inverse, length, rotate, scale, sideways, sub, unit} from '../math.js';
import {Attributes, makeVertexArray} from './gl.js';

/** @typedef {import('../math.js').Vector} Vector */

const [ARROW, SPHERE] = [1, 2];
const CIRCLE_SEGMENTS = 16;
const HIDDEN_OPACITY = 0.4;

/** @type {(from: Vector, to: Vector) => Vector[][]} */
function arrow(from, to) {
  const along = sub(to, from);
  const head = Math.min(0.25 * length(along), 0.2 + 0.05 * length(along));
  const neck = sub(to, scale(unit(along), head));
  const barbs = sideways(unit(along))
    .flatMap((side) => [-0.4, 0.4].map((way) => [to, add(neck, scale(side, way * head))]));
  return [[from, to], ...barbs];
}

/** @type {(centre: Vector, radius: number) => Vector[][]} */
function sphere(centre, radius) {
  /** @type {(axis: number, step: number) => Vector} */
  const point = (axis, step) => {
    const angle = 2 * Math.PI * step / CIRCLE_SEGMENTS;
    const flat = [0, radius * Math.cos(angle), radius * Math.sin(angle)];
    return centre.map((x, i) => x + flat[(i + axis) % 3]);
  };
  return [0, 1, 2].flatMap((axis) =>
    Array.from({length: CIRCLE_SEGMENTS}, (_, i) => [point(axis, i), point(axis, i + 1)]));
}

/** @type {(moment: import('../playback.js').Moment) => number[]} */
function segmentsOf({frame, bodies}) {
  const values = [];
  for (const shape of frame.shapes) {
    const [then, now] = [frame.bodies.get(shape.body), bodies.get(shape.body)];
    const [from, to] = [shape.from, shape.to].map((point) => {
      if (!then || !now) {
        return sub(point, frame.origin);
      }
      const local = rotate(inverse(then.rotation), sub(point, then.position));
      return sub(add(now.position, rotate(now.rotation, local)), frame.origin);
    });
    const color = [16, 8, 0].map((shift) => (shape.color >> shift & 255) / 255);
    const isArrow = shape.form === ARROW;
    const straight = isArrow ? arrow(from, to) : [[from, to]];
    for (const [a, b] of shape.form === SPHERE ? sphere(from, shape.radius) : straight) {
      values.push(...a, ...b, ...color, isArrow ? 2.2 : 1.4);
    }
  }
  return values;
}

export class Overlay {
  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('./gl.js').Program} program
   */
  constructor(gl, program) {
    this.gl = gl;
    this.program = program;
    this.array = makeVertexArray(gl);
    this.segments = new Attributes(gl, [3, 3, 4], {perInstance: true});
  }

  /**
   * What lies behind something else shows through, faintly.
   * @param {import('../playback.js').Moment} moment
   * @param {import('./gl.js').Uniforms} uniforms
   */
  draw(moment, uniforms) {
    const {gl} = this;
    const {count} = this.segments.fill(segmentsOf(moment));
    if (count === 0) {
      return;
    }
    gl.bindVertexArray(this.array);
    gl.enable(gl.BLEND);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    gl.depthMask(false);
    for (const [test, opacity] of [[gl.GREATER, HIDDEN_OPACITY], [gl.LEQUAL, 1]]) {
      gl.depthFunc(test);
      this.program.use({...uniforms, uOpacity: opacity});
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
    }
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }
}
