// The grid that every patch of the quadtree is drawn with.

import {PATCH_CELLS, patchGrid} from '../sea/quadtree.js';
import {Attributes, makeVertexArray} from './gl.js';

export class PatchGrid {
  /** @param {import('./gl.js').GL} gl */
  constructor(gl) {
    this.gl = gl;
    this.array = makeVertexArray(gl);
    const {cells, indices} = patchGrid();
    new Attributes(gl, [2]).fill(cells);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
  }

  draw() {
    const {gl} = this;
    gl.bindVertexArray(this.array);
    gl.drawElements(gl.TRIANGLES, 6 * PATCH_CELLS ** 2, gl.UNSIGNED_SHORT, 0);
  }
}
