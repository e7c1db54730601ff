// The repeating texture of small detail, with its mipmaps.

import {SIDE, noiseTexels} from '../sea/noise.js';
import {makeTexture} from './gl.js';

/** @param {import('./gl.js').GL} gl */
export function makeNoise(gl) {
  const texture = makeTexture(gl, {format: gl.RGBA8, width: SIDE, levels: 9}, noiseTexels());
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.REPEAT);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.REPEAT);
  const anisotropy = gl.getExtension('EXT_texture_filter_anisotropic');
  if (anisotropy) {
    gl.texParameterf(gl.TEXTURE_2D, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, 4);
  }
  return texture;
}
