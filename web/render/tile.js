// One square of ground and water, as textures.

import {TILE_SIDE, TileHeights, tileTexels} from '../sea/texels.js';
import {makeTexture} from './gl.js';

export class Tile extends TileHeights {
  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('../sea/texels.js').Square} square
   * @param {import('../sea/texels.js').TileData} data
   */
  constructor(gl, square, data) {
    super(square, data);
    this.gl = gl;
    const {ground, layers} = tileTexels(data, this.spacing);
    const exact = {format: gl.RGBA32F, width: TILE_SIDE, filter: gl.NEAREST};
    this.ground = ground && makeTexture(gl, exact, ground);
    this.layers = layers.map(({water, base, shape, look}) => ({
      water,
      base,
      shape: makeTexture(gl, exact, shape),
      look: makeTexture(gl, {format: gl.RGBA16F, width: TILE_SIDE}, look),
    }));
  }

  destroy() {
    [this.ground, ...this.layers.flatMap(({shape, look}) => [shape, look])]
      .forEach((texture) => this.gl.deleteTexture(texture));
  }
}
