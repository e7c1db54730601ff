// Draws the server's debug shapes as lines of even width, moved along with their bodies.

import {FLOW, fastestFlow, flowOf, shapesOf} from '../layers.js';
import {add, inverse, length, rotate, scale, sideways, sub, unit} from '../math.js';
import {Attributes, makeVertexArray} from './gl.js';

/** @typedef {import('../math.js').Vector} Vector */
/** @typedef {import('../packets.js').Shape} Shape */

const [ARROW, SPHERE] = [1, 2];
const CIRCLE_SEGMENTS = 16;
const HIDDEN_OPACITY = 0.4;
const HALO_PIXELS = 2;
const [LINE_WIDTH, ARROW_WIDTH, FLOW_WIDTH] = [1.4, 2.2, 3];
const FLOW_LENGTH = 1 / 8; // of the flow's reach: about the distance between its arrows

/** @type {(from: Vector, to: Vector) => Vector[][]} */
function arrow(from, to) {
  const along = sub(to, from);
  const head = Math.min(0.25 * length(along), 0.2 + 0.05 * length(along));
  const neck = sub(to, scale(unit(along), head));
  const barbs = sideways(unit(along))
    .flatMap((side) => [-0.4, 0.4].map((way) => [to, add(neck, scale(side, way * head))]));
  return [[from, to], ...barbs];
}

/**
 * Its head lies flat, as a chart's does.
 * @type {(from: Vector, along: Vector) => Vector[][]}
 */
function flowArrow(from, along) {
  const [to, neck] = [1, 0.68].map((share) => add(from, scale(along, share)));
  const side = scale(sideways(unit(along))[0], 0.17 * length(along));
  return [[from, to], [to, add(neck, side)], [to, sub(neck, side)]];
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

/** @type {(shape: Shape, from: Vector, to: Vector, flowScale: number) => [Vector[][], number]} */
function linesAndWidth(shape, from, to, flowScale) {
  const {form, layer, radius} = shape;
  if (layer === FLOW) {
    return [flowArrow(from, scale(flowOf(shape), flowScale)), FLOW_WIDTH];
  }
  if (form === ARROW) {
    return [arrow(from, to), ARROW_WIDTH];
  }
  return [form === SPHERE ? sphere(from, radius) : [[from, to]], LINE_WIDTH];
}

/** @type {(moment: import('../playback.js').Moment, layers: number) => number[]} */
function segmentsOf({frame, bodies}, layers) {
  const values = [];
  const flowScale = FLOW_LENGTH * frame.flowReach / (fastestFlow(frame) || 1);
  for (const shape of shapesOf(frame, layers)) {
    const [then, now] = [frame.bodies.get(shape.body), bodies.get(shape.body)];
    const [from, to] = [shape.from, shape.to].map((point) => {
      if (!then || !now) {
        return sub(point, frame.origin);
      }
      const local = rotate(inverse(then.rotation), sub(point, then.position));
      return sub(add(now.position, rotate(now.rotation, local)), frame.origin);
    });
    const color = [16, 8, 0].map((shift) => (shape.color >> shift & 255) / 255);
    const [lines, width] = linesAndWidth(shape, from, to, flowScale);
    for (const [a, b] of lines) {
      values.push(...a, ...b, ...color, width);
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
   * What lies behind something else shows through, faintly. The flow lies in the water's surface,
   * where waves would hide half of it, so only solids hide it, and it has a dark edge.
   * @param {import('../playback.js').Moment} moment
   * @param {number} layers
   * @param {import('./gl.js').Uniforms} uniforms
   */
  draw(moment, layers, uniforms) {
    const {gl} = this;
    gl.bindVertexArray(this.array);
    gl.enable(gl.BLEND);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    gl.depthMask(false);
    this.drawLines(segmentsOf(moment, layers & FLOW), {...uniforms, uBehindSolids: 0.2},
      [[gl.ALWAYS, 0.7, HALO_PIXELS], [gl.ALWAYS, 1, 0]]);
    this.drawLines(segmentsOf(moment, layers & ~FLOW), {...uniforms, uBehindSolids: 1},
      [[gl.GREATER, HIDDEN_OPACITY, 0], [gl.LEQUAL, 1, 0]]);
    gl.depthFunc(gl.LEQUAL);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }

  /**
   * @param {number[]} segments
   * @param {import('./gl.js').Uniforms} uniforms
   * @param {number[][]} passes each a depth test, an opacity and a halo's width
   */
  drawLines(segments, uniforms, passes) {
    const {gl} = this;
    const {count} = this.segments.fill(segments);
    for (const [test, uOpacity, uHalo] of count > 0 ? passes : []) {
      gl.depthFunc(test);
      this.program.use({...uniforms, uOpacity, uHalo});
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
    }
  }
}
