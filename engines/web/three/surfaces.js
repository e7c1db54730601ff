// The ground and all waters, out to the horizon, as the patches of a quadtree.

import {BufferAttribute, BufferGeometry, Float32BufferAttribute, Vector2} from 'three';
import {PATCH_CELLS, choosePatches, detailFor, patchGrid} from '../../../web/sea/quadtree.js';
import {TILE_APRON, TILE_CELLS, TILE_SIDE} from '../../../web/sea/texels.js';
import {waterShader} from '../index.js';
import {WaterBlocks} from './blocks.js';
import * as glsl from './glsl.js';
import {Patches} from './patches.js';
import {Tiles} from './tiles.js';

/** @typedef {import('./interiors.js').DryBox} DryBox */

const DRY_BOXES = 24; // for one patch
const CLEAR_DEPTH = 15; // metres of water through which the ground can be seen
const SIZES = Object.entries({PATCH_CELLS, TILE_APRON, TILE_SIDE})
  .map(([name, value]) => `#define ${name} ${value}.0\n`).join('');

/** @param {string[]} names */
const uniformsNamed = (...names) => Object.fromEntries(
  ['uPatch', 'uCoarser', 'uTile', ...names].map((name) => [name, {value: null}]));

function makeGrid() {
  const {cells, indices} = patchGrid();
  return new BufferGeometry().setIndex(new BufferAttribute(indices, 1))
    .setAttribute('aCell', new Float32BufferAttribute(cells, 2));
}

export class Surfaces {
  /** @param {import('./frame.js').Frame} frame */
  constructor(frame) {
    this.frame = frame;
    this.tiles = new Tiles(frame);
    this.blocks = new WaterBlocks(frame);
    this.grid = makeGrid();
    const ground =
      frame.material(SIZES + glsl.patch + glsl.ground, {uniforms: uniformsNamed('uGround')});
    const water = frame.material(SIZES + glsl.patch + waterShader + glsl.water, {
      defines: {DRY_BOXES, NO_BACKDROP: false},
      uniforms: uniformsNamed('uShape', 'uLook', 'uBase', 'uDryBoxes', 'uDryCount', 'uPixels'),
    });
    // The sea may be drawn into a target of any size, as for post-processing.
    const pixels = water.uniforms.uPixels.value = new Vector2();
    water.onBeforeRender = (renderer) => {
      const target = renderer.getRenderTarget();
      pixels.set(target?.width ?? frame.pixels.x, target?.height ?? frame.pixels.y);
    };
    this.ground = new Patches(this.grid, ground, 1);
    this.water = new Patches(this.grid, water, 2, this.blocks);
    this.noBoxes = new Float32Array(16 * DRY_BOXES);
    frame.set({uSeaLevel: 0});
  }

  choose() {
    const {frame, tiles} = this;
    const {eye, origin} = frame;
    const swell = 2 + 1.5 * frame.waveBound;
    const detail = detailFor(frame.pixels.y / Math.max(frame.renderer.getPixelRatio(), 1));
    const under = tiles.best(eye.x, eye.z)?.topAt(eye.x, eye.z) ?? 0;
    const floor = Math.min(Number.isFinite(under) ? under : 0, eye.y);
    frame.set({uFloor: floor, uCoarsest: 2 / (detail * PATCH_CELLS)});
    const view = {
      eye: [eye.x - origin.x, eye.y, eye.z - origin.z],
      origin: origin.toArray(),
      planes: frame.frustum.planes.map(({normal, constant}) => [...normal, constant]),
    };
    return choosePatches(view, detail, eye.y - floor, (x, z, size) => {
      const [low, high] = tiles.best(x, z, size)?.range || [-1e4, 1e4];
      return [low - swell - size / 16, high + swell + size / 16];
    });
  }

  /**
   * The uniforms that keep a patch's water out of hulls.
   * @type {(dry: DryBox[], patch: import('../../../web/sea/texels.js').Square) => object}
   */
  dryIn(dry, {x, z, size}) {
    const reach = size / 2 + this.frame.waveBound; // waves also move sideways
    const near = dry.filter(({center, radius}) => Math.max(Math.abs(center.x - x - size / 2),
      Math.abs(center.z - z - size / 2)) < reach + radius).slice(0, DRY_BOXES);
    const uDryBoxes = near.length > 0 ? this.noBoxes.slice() : this.noBoxes;
    near.forEach(({toCube}, i) => toCube.toArray(uDryBoxes, 16 * i));
    return {uDryBoxes, uDryCount: near.length};
  }

  /** @type {(dry: DryBox[], seesThrough: boolean, joined: boolean) => void} */
  update(dry, seesThrough, joined) {
    const {frame, tiles} = this;
    const {origin} = frame;
    const {material} = this.water;
    if (material.defines.NO_BACKDROP === seesThrough) {
      material.defines.NO_BACKDROP = !seesThrough;
      material.needsUpdate = true;
    }
    const patches = this.choose();
    const tileSize = (/** @type {number} */ size) => size * TILE_CELLS / PATCH_CELLS;
    if (joined) {
      tiles.want(patches.map(({x, z, size}) => ({x, z, size: tileSize(size)})));
    }
    const pieces = patches.flatMap((patch) => {
      const {x, z, size, coarser} = patch;
      const tile = tiles.best(x, z, tileSize(size));
      return !tile ? [] : [{patch, tile, values: {
        uPatch: [x - origin.x, z - origin.z, size / PATCH_CELLS],
        uCoarser: coarser,
        uTile: [tile.square.x - origin.x, tile.square.z - origin.z, tile.spacing],
      }}];
    });

    const hidden = this.water.group.parent?.visible && frame.eye.y > frame.uniforms.uSeaLevel.value;
    const deepest = hidden ? (seesThrough ? CLEAR_DEPTH : 1) : Infinity;
    this.ground.show(pieces.filter(({tile}) => tile.ground && tile.shallowest < deepest)
      .map(({tile, values}) => ({values: {...values, uGround: tile.ground}})));
    this.water.show(pieces.flatMap(({patch, tile, values}) =>
      tile.layers.map(({water, base, shape, look}) => ({water, values: {
        ...values, ...this.dryIn(dry, patch), uShape: shape, uLook: look, uBase: water ? 0 : base,
      }}))));
    if (joined) {
      new Set(this.water.shown.map(({water}) => water))
        .forEach((water) => water && this.blocks.fill(water));
      const ocean = frame.client.waters().find(({kind}) => kind === 'ocean');
      frame.set({uSeaLevel: ocean?.level ?? -1e3});
    }
  }

  dispose() {
    [this.tiles, this.blocks, this.grid, this.ground.material, this.water.material]
      .forEach((each) => each.dispose());
  }
}
