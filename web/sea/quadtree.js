// Covers the world with square patches of one grid, smaller near the camera: a quadtree.

import {clamp} from '../math.js';

/**
 * `coarser` says which edges (-x, +x, -z, +z) meet a larger patch and must match its vertices.
 * @typedef {{x: number, z: number, size: number, coarser: number[], distance: number}} Patch
 */

export const PATCH_CELLS = 32;
const SMALLEST = 8;
const LARGEST = 16384;

/**
 * How many of its own sizes a patch must be from the eye to stay whole.
 * @param {number} pictureHeight
 */
export const detailFor = (pictureHeight) => clamp(pictureHeight / 320, 1.5, 3);

/**
 * Nearest first.
 * @param {{eye: number[], origin: number[], planes: number[][]}} view measured from its `origin`
 * @param {number} detail
 * @param {number} altitude of the eye above what lies under it
 * @param {(x: number, z: number, size: number) => number[]} heightRange
 */
export function choosePatches({eye, origin, planes}, detail, altitude, heightRange) {
  const [eyeX, eyeZ] = [eye[0] + origin[0], eye[2] + origin[2]];

  /** @type {(x: number, z: number, size: number) => number} */
  const distanceTo = (x, z, size) =>
    Math.hypot(clamp(eyeX, x, x + size) - eyeX, clamp(eyeZ, z, z + size) - eyeZ, altitude);

  /**
   * Whether the square of that size around a point is divided.
   * @type {(x: number, z: number, size: number) => boolean}
   */
  const splits = (x, z, size) => size > SMALLEST && (size > LARGEST ||
    distanceTo(Math.floor(x / size) * size, Math.floor(z / size) * size, size) < detail * size / 2);

  /** @type {(x: number, z: number, size: number) => boolean} */
  function inSight(x, z, size) {
    const [low, high] = heightRange(x, z, size);
    const margin = high - low < 40 ? (high - low) / 2 : 20; // waves also move sideways
    const min = [x - origin[0] - margin, low, z - origin[2] - margin];
    const max = [min[0] + size + 2 * margin, high, min[2] + size + 2 * margin];
    return planes.every((plane) =>
      min.reduce((sum, _, i) => sum + plane[i] * (plane[i] > 0 ? max : min)[i], plane[3]) > 0);
  }

  /** @type {(x: number, z: number, size: number) => Patch[]} */
  function cover(x, z, size) {
    if (!inSight(x, z, size)) {
      return [];
    }
    const half = size / 2;
    if (splits(x, z, size)) {
      return [0, half].flatMap((dx) => [0, half].flatMap((dz) => cover(x + dx, z + dz, half)));
    }
    const coarser = [[-size, 0], [size, 0], [0, -size], [0, size]]
      .map(([dx, dz]) => Number(!splits(x + dx, z + dz, 2 * size)));
    return [{x, z, size, coarser, distance: distanceTo(x, z, size)}];
  }

  const around = (/** @type {number} */ x) =>
    [-1, 0, 1].map((step) => (Math.floor(x / LARGEST) + step) * LARGEST);
  return around(eyeX)
    .flatMap((x) => around(eyeZ).flatMap((z) => cover(x, z, LARGEST)))
    .sort((a, b) => a.distance - b.distance);
}

/** The grid that every patch is drawn with: each vertex's column and row, and the triangles. */
export function patchGrid() {
  const side = PATCH_CELLS + 1;
  const points = Array.from({length: side * side}, (_, i) => [i % side, Math.floor(i / side)]);
  const indices = points.flatMap(([column, row], i) => (Math.max(column, row) < PATCH_CELLS ?
    [i, i + side, i + 1, i + 1, i + side, i + side + 1] : []));
  return {cells: points.flat(), indices: new Uint16Array(indices)};
}
