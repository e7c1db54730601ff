// The tiles of ground and water: fetched as the camera needs them, nearest first, and fetched
// again now and then, because levels move and waters come and go.

import {decodeTile} from '../packets.js';
import {TILE_CELLS} from '../sea/texels.js';
import {sleep} from '../server.js';
import {Tile} from './tile.js';

/**
 * @typedef {object} Entry
 * @property {{x: number, z: number, size: number}} square
 * @property {Tile | null} tile
 * @property {number} tick at which it was sampled
 * @property {number} drawing the last one that wanted it
 * @property {boolean} inFlight
 */

const SMALLEST = TILE_CELLS; // metres
const LARGEST = 32768;
const MAX_KEPT = 400;
const FETCHERS = 3;
const STALE_SECONDS = 5;
const IDLE_MS = 100;

export class Tiles {
  /**
   * @param {import('./gl.js').GL} gl
   * @param {import('../server.js').Server} server
   * @param {number} tickRate
   */
  constructor(gl, server, tickRate) {
    this.gl = gl;
    this.server = server;
    this.staleTicks = STALE_SECONDS * tickRate;
    /** @type {Map<string, Entry>} */
    this.entries = new Map();
    this.drawing = 0;
    this.tick = 0;
    this.paused = false; // then a tile of any other tick is stale
    this.arrivals = 0; // that call for a new picture
    for (let i = 0; i < FETCHERS; i++) {
      this.keepFetching(i === 0);
    }
  }

  /** @param {number} tick of the drawing that is about to ask for its tiles */
  begin(tick) {
    this.drawing++;
    this.tick = Math.floor(tick);
    for (const [key, entry] of this.entries) {
      if (this.entries.size > MAX_KEPT && entry.drawing < this.drawing - 1 && !entry.inFlight) {
        entry.tile?.destroy();
        this.entries.delete(key);
      }
    }
  }

  /** @type {(x: number, z: number, size: number) => string} */
  static key(x, z, size) {
    return `${size},${Math.floor(x / size)},${Math.floor(z / size)}`;
  }

  /**
   * The finest tile at hand around a point that is at least `size` across.
   * @type {(x: number, z: number, size?: number) => Tile | null}
   */
  best(x, z, size = SMALLEST) {
    for (let each = Math.max(size, SMALLEST); each <= LARGEST; each *= 2) {
      const tile = this.entries.get(Tiles.key(x, z, each))?.tile;
      if (tile) {
        return tile;
      }
    }
    return null;
  }

  /**
   * Like `best`, but also asks for the tile of just that size.
   * @type {(x: number, z: number, size: number) => Tile | null}
   */
  want(x, z, wanted) {
    const size = Math.max(wanted, SMALLEST);
    const key = Tiles.key(x, z, size);
    const square = {x: Math.floor(x / size) * size, z: Math.floor(z / size) * size, size};
    const entry = this.entries.get(key) || {square, tile: null, tick: 0, inFlight: false};
    this.entries.set(key, Object.assign(entry, {drawing: this.drawing}));
    return this.best(x, z, size);
  }

  get wanted() {
    return [...this.entries.values()].filter((entry) => entry.drawing === this.drawing);
  }

  get loading() {
    return this.wanted.some((entry) => !entry.tile);
  }

  /** Those that are wanted but out of date, the most urgent first. */
  get stale() {
    const age = (/** @type {Entry} */ entry) => Math.abs(entry.tick - this.tick);
    return this.wanted
      .filter((entry) => !entry.inFlight && age(entry) > (this.paused ? 0 : this.staleTicks))
      .sort((a, b) => age(b) / b.square.size - age(a) / a.square.size);
  }

  /** @param {boolean} refreshes whether it also fetches stale tiles, at an easy pace */
  async keepFetching(refreshes) {
    for (;;) {
      let entry = this.wanted.find((each) => !each.inFlight && !each.tile);
      if (!entry) {
        await sleep(IDLE_MS);
        [entry] = refreshes ? this.stale : [];
      }
      if (entry) {
        await this.fetch(entry);
      }
    }
  }

  /** @param {Entry} entry */
  async fetch(entry) {
    const {tick} = this;
    entry.inFlight = true;
    const bytes = await this.server.get('tile', {...entry.square, tick});
    entry.inFlight = false;
    if (bytes) {
      const before = entry.tile;
      before?.destroy();
      entry.tile = new Tile(this.gl, entry.square, decodeTile(bytes));
      entry.tick = tick;
      this.arrivals += Number(!before || this.stale.length === 0);
    }
  }
}
