// Draws the bodies, with one call for each model and one for each of its sails.

import {inverse, rotate, sub} from '../math.js';
import {Attributes, makeVertexArray} from './gl.js';
import {VERTEX_SIZES, modelMeshes} from './meshes.js';

/** @typedef {{array: WebGLVertexArrayObject, mesh: Attributes, poses: Attributes}} Batch */

export class Bodies {
  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('../models.js').Models} models
   */
  constructor(gl, models) {
    this.gl = gl;
    this.models = models;
    /** @type {Map<string, Batch[]>} */
    this.batches = new Map();
  }

  /** @param {string} id of a model */
  prepare(id) {
    const {gl} = this;
    const model = this.models.get(id);
    if (model && !this.batches.has(id)) {
      this.batches.set(id, modelMeshes(model).map((vertices) => ({
        array: makeVertexArray(gl),
        mesh: new Attributes(gl, VERTEX_SIZES).fill(vertices),
        poses: new Attributes(gl, [3, 4, 4], {first: VERTEX_SIZES.length, perInstance: true}),
      })));
    }
  }

  /**
   * @param {import('../playback.js').Moment} moment
   * @param {number} selected
   */
  place({bodies, frame}, selected) {
    /** @type {Map<string, {pose: number[], sails: number[]}[]>} */
    const poses = new Map();
    for (const {id, model, position, rotation} of bodies.values()) {
      const shade = 0.8 + 0.3 * (id % 1024 * 0.618 % 1);
      const list = poses.get(model) || [];
      const wind = rotate(inverse(rotation), frame.wind);
      const boom = 0.4 * Math.atan2(wind[2], 1e-6 - wind[0]); // to leeward, for looks
      list.push({
        pose: [...sub(position, frame.origin), ...rotation, shade, Number(id === selected), boom],
        sails: frame.sails[id] || [],
      });
      poses.set(model, list);
    }
    poses.forEach((_, id) => this.prepare(id));
    this.batches.forEach((batches, id) => batches.forEach((batch, i) => batch.poses.fill(
      (poses.get(id) || []).flatMap(({pose, sails}) => [...pose, [1, ...sails][i] ?? 1]))));
  }

  draw() {
    const {gl} = this;
    for (const {array, mesh, poses} of [...this.batches.values()].flat()) {
      if (poses.count > 0) {
        gl.bindVertexArray(array);
        gl.drawArraysInstanced(gl.TRIANGLES, 0, mesh.count, poses.count);
      }
    }
  }
}
