// The tiles of ground and water: sampled as the camera needs them, a few in each frame, and
// sampled again now and then, because levels move and waters come and go.

import {DataTexture, FloatType, LinearFilter, RGBAFormat} from 'three';
import {TILE_CELLS, TILE_SIDE, TileHeights, tileTexels} from '../../../web/sea/texels.js';

/** @typedef {import('../../../web/sea/texels.js').Square} Square */

const SMALLEST = TILE_CELLS; // metres
const LARGEST = 32768;
const MAX_KEPT = 300;
const STALE_SECONDS = 5;
const REFRESH_SECONDS = 0.25; // between two tiles that are only stale
const BUSY_SHARE = 0.25; // of the time since the last frame, that sampling may take
const [LEAST_MS, MOST_MS] = [3, 250];

/** @type {(texels: Float32Array, more?: object) => DataTexture} */
const textureOf = (texels, more) => Object.assign(
  new DataTexture(texels, TILE_SIDE, TILE_SIDE, RGBAFormat, FloatType), {needsUpdate: true}, more);

// Not every GPU filters 32-bit floats.
const FILTERED = {internalFormat: 'RGBA16F', magFilter: LinearFilter, minFilter: LinearFilter};

/** @type {(x: number, z: number, size: number) => string} */
const keyOf = (x, z, size) => `${size},${Math.floor(x / size)},${Math.floor(z / size)}`;

export class Tile extends TileHeights {
  /**
   * @param {Square} square
   * @param {import('../../../web/sea/texels.js').TileData} data
   * @param {number} seconds
   */
  constructor(square, data, seconds) {
    super(square, data);
    this.sampled = seconds;
    this.wanted = 0;
    const {ground, layers} = tileTexels(data, this.spacing);
    this.ground = ground && textureOf(ground);
    this.layers = layers.map(({water, base, shape, look}) =>
      ({water, base, shape: textureOf(shape), look: textureOf(look, FILTERED)}));
    /** The least depth of water over its ground. */
    this.shallowest = Infinity;
    for (let i = 3; ground && i < ground.length; i += 4) {
      this.shallowest = Math.min(this.shallowest, ground[i]);
    }
  }

  dispose() {
    this.ground?.dispose();
    this.layers.forEach(({shape, look}) => [shape, look].forEach((each) => each.dispose()));
  }
}

export class Tiles {
  /** @param {import('./frame.js').Frame} frame */
  constructor(frame) {
    this.frame = frame;
    /** @type {Map<string, Tile>} */
    this.kept = new Map();
    this.round = 0;
    this.loading = true;
    this.refreshed = 0;
    this.lastMs = performance.now() - MOST_MS;
    this.stopListening = frame.client.on('world', () =>
      this.kept.forEach((tile) => (tile.sampled = -Infinity)));
  }

  /**
   * The finest tile at hand around a point that is at least `size` across.
   * @type {(x: number, z: number, size?: number) => Tile | undefined}
   */
  best(x, z, size = SMALLEST) {
    let tile;
    for (let each = Math.max(size, SMALLEST); each <= LARGEST && !tile; each *= 2) {
      tile = this.kept.get(keyOf(x, z, each));
    }
    return tile;
  }

  /** @param {Square} around any point of it, and its size */
  sample({x, z, size}) {
    const {client, seconds} = this.frame;
    const square = {x: Math.floor(x / size) * size, z: Math.floor(z / size) * size, size};
    const {ground, layers} = client.tile(square.x, square.z, size);
    const tile = new Tile(square, {ground: ground[0] > -Infinity ? ground : null, layers}, seconds);
    tile.wanted = this.round;
    this.kept.get(keyOf(x, z, size))?.dispose();
    this.kept.set(keyOf(x, z, size), tile);
  }

  /**
   * Samples as many as there is time for. A place with nothing at all to show waits for no frame.
   * @param {Square[]} squares nearest first
   */
  want(squares) {
    const started = performance.now();
    const until =
      started + Math.min(Math.max(BUSY_SHARE * (started - this.lastMs), LEAST_MS), MOST_MS);
    this.round++;
    this.loading = false;
    for (const {x, z, size: asked} of squares) {
      const size = Math.max(asked, SMALLEST);
      const tile = this.kept.get(keyOf(x, z, size));
      if (tile) {
        tile.wanted = this.round;
      }
      if (tile && tile.sampled > -Infinity) {
        continue;
      }
      if (performance.now() < until) {
        this.sample({x, z, size});
        continue;
      }
      this.loading = true;
      if (!this.best(x, z, size)) {
        this.sample({x, z, size: LARGEST});
      }
    }
    this.tidy();
    this.lastMs = performance.now();
  }

  /** Refreshes the stalest tile for its size, and drops those that were wanted longest ago. */
  tidy() {
    const {seconds} = this.frame;
    if (this.loading || Math.abs(seconds - this.refreshed) < REFRESH_SECONDS) {
      return;
    }
    this.refreshed = seconds;
    const age = (/** @type {Tile} */ tile) => Math.abs(seconds - tile.sampled);
    const [stalest] = [...this.kept.values()]
      .filter((tile) => tile.wanted === this.round && age(tile) > STALE_SECONDS)
      .sort((a, b) => age(b) / b.square.size - age(a) / a.square.size);
    if (stalest) {
      this.sample(stalest.square);
    }
    const newestFirst = [...this.kept].sort(([, a], [, b]) => b.wanted - a.wanted);
    for (const [key, tile] of newestFirst.slice(MAX_KEPT)) {
      if (tile.wanted < this.round) {
        tile.dispose();
        this.kept.delete(key);
      }
    }
  }

  dispose() {
    this.stopListening();
    this.kept.forEach((tile) => tile.dispose());
  }
}
