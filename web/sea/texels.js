// One square of ground and water, turned into the texels that the shaders read.

import {clamp} from '../math.js';

/**
 * One water's share of a tile. Each sample is level (NaN where the water is absent), the shader's
 * two inputs, and flow along x and z. `base` is the level of the water's uniforms at that time.
 * @typedef {{water: number, base: number, samples: Float32Array}} Layer
 */

/** @typedef {{ground: Float32Array | null, layers: Layer[]}} TileData */
/** @typedef {{x: number, z: number, size: number}} Square */

export const TILE_CELLS = 64;
export const TILE_APRON = 4; // samples beyond each edge, where the waves may carry a vertex
export const TILE_SIDE = TILE_CELLS + 1 + 2 * TILE_APRON;
export const LAYER_FIELDS = 5;

const SAMPLES = TILE_SIDE ** 2;
const [LEVEL, DEPTH, WAVE_SHARE, FLOW_X, FLOW_Z] = [0, 1, 2, 3, 4];
const FALL_REACH = 4; // metres from a lip to where the water is drawn landing
const STEPS = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];

/** @type {(i: number, dx: number, dz: number) => number} */
const beside = (i, dx, dz) => clamp(i % TILE_SIDE + dx, 0, TILE_SIDE - 1) +
  TILE_SIDE * clamp(Math.floor(i / TILE_SIDE) + dz, 0, TILE_SIDE - 1);

/** @type {(layer: Layer, i: number) => number} */
const levelOf = (layer, i) => layer.samples[LAYER_FIELDS * i + LEVEL];

/**
 * Height, slope along x and z, and the depth of the water over it.
 * @type {(ground: Float32Array, layers: Layer[], spacing: number) => Float32Array}
 */
function groundTexels(ground, layers, spacing) {
  const texels = new Float32Array(4 * SAMPLES);
  for (let i = 0; i < SAMPLES; i++) {
    texels[4 * i] = ground[i];
    texels[4 * i + 1] = (ground[beside(i, 1, 0)] - ground[beside(i, -1, 0)]) / (2 * spacing);
    texels[4 * i + 2] = (ground[beside(i, 0, 1)] - ground[beside(i, 0, -1)]) / (2 * spacing);
    for (const layer of layers) {
      texels[4 * i + 3] = Math.max(texels[4 * i + 3], levelOf(layer, i) - ground[i] || 0);
    }
  }
  return texels;
}

/**
 * Carries a layer's values outwards from its edge, so that triangles which cross the edge stay
 * level. Gives the values, and how many samples each is from the water.
 * @param {Layer} layer
 */
function spread(layer) {
  const values = layer.samples.slice();
  const steps = new Uint8Array(SAMPLES).fill(255);
  const queue = [...steps.keys()].filter((i) => !Number.isNaN(levelOf(layer, i)));
  queue.forEach((i) => (steps[i] = 0));
  for (let head = 0; head < queue.length && queue.length < SAMPLES; head++) {
    const from = queue[head];
    for (const [dx, dz] of STEPS) {
      const to = beside(from, dx, dz);
      if (steps[to] === 255) {
        steps[to] = steps[from] + 1;
        values.copyWithin(LAYER_FIELDS * to, LAYER_FIELDS * from, LAYER_FIELDS * (from + 1));
        queue.push(to);
      }
    }
  }
  return {values, steps};
}

/**
 * How many samples upstream a dry sample has the lip of a fall, or 0. A lip has water on both sides
 * of it, which tells it from a river's ragged side.
 * @type {(i: number, flow: number[], steps: Uint8Array) => number}
 */
function pastLip(i, flow, steps) {
  const [x, z] = flow.map((part) => part / Math.hypot(flow[0], flow[1]) || 0);
  /** @type {(back: number, side: number) => boolean} */
  const wet = (back, side) =>
    steps[beside(i, Math.round(side * z - back * x), Math.round(-side * x - back * z))] === 0;
  for (let back = 1; back <= TILE_APRON; back++) {
    if (wet(back, 0)) {
      return wet(back + 1, 1) && wet(back + 1, -1) ? back : 0;
    }
  }
  return 0;
}

/**
 * Texels for the vertices (level above the base, depth, the waves' share) and for the pixels
 * (cover, flow), and the samples that falling water passes over. Just past its edge a water is
 * still drawn where the ground or another water hides the join, and where it pours over a drop.
 * @param {Layer} layer
 * @param {TileData} data
 * @param {number} spacing
 */
function layerTexels(layer, {ground, layers}, spacing) {
  const {values, steps} = spread(layer);
  const [shape, look] = [new Float32Array(4 * SAMPLES), new Float32Array(4 * SAMPLES)];
  const falls = [];
  for (let i = 0; i < SAMPLES; i++) {
    const at = LAYER_FIELDS * i;
    let level = values[at + LEVEL];
    let covered = steps[i] === 0;
    if (!covered && steps[i] <= TILE_APRON) {
      const waters =
        layers.map((other) => levelOf(other, i)).filter((other) => other < level + 0.5);
      const floor = Math.max(ground ? ground[i] : -Infinity, ...waters);
      const past = spacing * pastLip(i, [values[at + FLOW_X], values[at + FLOW_Z]], steps);
      if (floor > level - 0.5) {
        covered = steps[i] === 1;
        values[at + DEPTH] *= Number(waters.length > 0);
      } else if (past > 0 && floor > -Infinity) {
        covered = past < FALL_REACH + spacing;
        level -= (level - floor + 0.5) * Math.min(past / FALL_REACH, 1) ** 2;
        falls.push(i);
      }
    }
    shape.set([level - layer.base, values[at + DEPTH], values[at + WAVE_SHARE]], 4 * i);
    look.set([Number(covered), values[at + FLOW_X], values[at + FLOW_Z]], 4 * i);
  }
  return {layer, shape, look, falls};
}

/**
 * Whitens the water around falls, in the last part of its pixels' texels.
 * @type {(look: Float32Array, falls: number[], spacing: number) => void}
 */
function churn(look, falls, spacing) {
  for (const fall of falls) {
    for (let dz = -TILE_APRON; dz <= TILE_APRON; dz++) {
      for (let dx = -TILE_APRON; dx <= TILE_APRON; dx++) {
        const at = 4 * beside(fall, dx, dz) + 3;
        look[at] = Math.max(look[at], 1 - spacing * Math.hypot(dx, dz) / FALL_REACH);
      }
    }
  }
}

/**
 * Four floats for each sample: of the ground, and of each water's `shape` and `look`.
 * @param {TileData} data
 * @param {number} spacing
 */
export function tileTexels(data, spacing) {
  const texels = data.layers.map((layer) => layerTexels(layer, data, spacing));
  const falls = texels.flatMap((each) => each.falls);
  texels.forEach(({look}) => churn(look, falls, spacing));
  return {
    ground: data.ground && groundTexels(data.ground, data.layers, spacing),
    layers: texels.map(({layer: {water, base}, shape, look}) => ({water, base, shape, look})),
  };
}

/** How high a tile stands, for culling and for the choice of detail. */
export class TileHeights {
  /**
   * @param {Square} square
   * @param {TileData} data
   */
  constructor(square, data) {
    this.square = square;
    this.spacing = square.size / TILE_CELLS;
    this.tops = data.ground?.slice() || new Float32Array(SAMPLES).fill(-Infinity);
    for (const layer of data.layers) {
      this.tops = this.tops.map((top, i) => (levelOf(layer, i) > top ? levelOf(layer, i) : top));
    }
    const known = this.tops.filter(Number.isFinite);
    this.range = known.length ? [Math.min(...data.ground || known), Math.max(...known)] : [0, 0];
  }

  /**
   * The higher of the ground and the still water at the nearest sample, or -Infinity.
   * @type {(x: number, z: number) => number}
   */
  topAt(x, z) {
    const [column, row] = [x - this.square.x, z - this.square.z]
      .map((offset) => Math.round(offset / this.spacing) + TILE_APRON);
    return this.tops[row * TILE_SIDE + column];
  }
}
