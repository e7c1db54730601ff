// Questions that the client answers for itself. The Client class extends this.
import {SeawayError, countItems, needs} from './errors.js';
import {fieldOf, read} from './read.js';
import {write} from './write.js';

/** @typedef {import('../index.js').At} At */
/** @typedef {import('../index.js').Numbers} Numbers */
/** @typedef {import('../index.js').Sample} Sample */
/** @typedef {import('../index.js').Shot} Shot */

/**
 * @param {import('./core.js').Core} core
 * @param {unknown} tick
 */
export function checkTick(core, tick) {
  if (typeof tick !== 'number' || !(tick >= 0 && tick <= core.layout.maxTick)) {
    throw needs('tick', 'a number from 0 to 2^52', tick);
  }
  return tick;
}

export class LocalQueries {
  #core;
  #frame;
  /** @type {Map<number, Uint32Array>} by water */
  #uniforms = new Map();

  /**
   * @param {import('./core.js').Core} core
   * @param {import('./module.js').Frame} frame
   */
  constructor(core, frame) {
    this.#core = core;
    this.#frame = frame;
  }

  /** @param {At} [at] */
  #tick(at) {
    if (typeof at === 'number') {
      throw needs('at', 'an object, such as {tick}', at);
    }
    return at?.tick === undefined ? this.#frame.renderTick : checkTick(this.#core, at.tick);
  }

  /** @param {At['water']} water */
  #water(water = 0) {
    const core = this.#core;
    if (typeof water !== 'string') {
      if (water !== water >>> 0) {
        throw needs('water', 'an ID or a name', water);
      }
      return water;
    }
    const id = core.call.findWater(core.putText(water, 'water'));
    if (id === 0) {
      throw new SeawayError('not_found', `no water is named "${water}"`);
    }
    return id;
  }

  /** @type {(x: number, z: number, at?: At) => number} */
  height(x, z, at) {
    return this.#core.call.height(this.#tick(at), this.#water(at?.water), x, z);
  }

  /** @type {(xz: Numbers, at?: At, into?: Float64Array) => Float64Array} */
  heights(xz, at, into) {
    return this.#batch('heights', 1, xz, at, into);
  }

  /** @type {(xz: Numbers, at?: At, into?: Float64Array) => Float64Array} */
  displace(xz, at, into) {
    return this.#batch('displace', 3, xz, at, into);
  }

  /**
   * @param {'heights' | 'displace'} name
   * @param {number} each numbers in one answer
   * @param {Numbers} xz
   * @param {At} [at]
   * @param {Float64Array} [into]
   */
  #batch(name, each, xz, at, into) {
    const core = this.#core;
    const count = countItems(xz, 2, name);
    const answers = into ?? new Float64Array(each * count);
    if (!(answers.length >= each * count)) {
      throw needs(name, `room for ${each * count} numbers`, answers);
    }
    const water = this.#water(at?.water);
    const columns = core.putNumbers(xz, each * count);
    const first = columns / 8 + xz.length;
    core.call[name](this.#tick(at), water, columns, count, 8 * first);
    answers.set(core.doubles.subarray(first, first + each * count));
    return answers;
  }

  /** @type {(x: number, z: number, at?: At, into?: Sample) => Sample} */
  sample(x, z, at, into) {
    const core = this.#core;
    const sample = core.call.column(this.#tick(at), this.#water(at?.water), x, z);
    return read(core, core.layout.structs.sample, sample, into);
  }

  /** @type {(x: number, y: number, z: number, at?: At, into?: Sample) => Sample} */
  sampleAt(x, y, z, at, into) {
    const core = this.#core;
    const sample = core.call.point(this.#tick(at), this.#water(at?.water), x, y, z);
    return read(core, core.layout.structs.sample, sample, into);
  }

  /** @type {(x: number, z: number, at?: At) => number} */
  waveBound(x, z, at) {
    return this.#core.call.waveBound(this.#tick(at), this.#water(at?.water), x, z);
  }

  /** @type {import('../index.js').Client['wind']} */
  wind(at, into) {
    /** @type {import('../index.js').Vector} */
    const velocity = into ?? [0, 0, 0];
    const first = this.#core.call.wind(this.#tick(at)) / 4;
    for (let i = 0; i < 3; i++) {
      velocity[i] = this.#core.floats[first + i];
    }
    return velocity;
  }

  /** @type {(x: number, z: number) => number} */
  ground(x, z) {
    return this.#core.call.ground(x, z);
  }

  /** @type {import('../index.js').Client['uniforms']} */
  uniforms(water, originX, originZ, at, into) {
    const core = this.#core;
    const {uniformCount} = core.layout;
    const id = this.#water(water);
    const words = into ?? this.#uniforms.get(id) ?? new Uint32Array(uniformCount);
    if (!into) {
      this.#uniforms.set(id, words);
    } else if (!(into instanceof Uint32Array && into.length >= uniformCount)) {
      throw needs('uniforms', `a Uint32Array of ${uniformCount}`, into);
    }
    const room = core.room(4 * uniformCount);
    const count = core.call.uniforms(this.#tick(at), id, originX, originZ, room);
    words.set(core.words.subarray(room / 4, room / 4 + count));
    return words;
  }

  /** @type {import('../index.js').Client['tile']} */
  tile(x, z, size, at) {
    const core = this.#core;
    const {tile, layer} = core.layout.structs;
    const room = core.room(tile.size);
    /** @type {(schema: typeof tile, key: string, owner: number) => Float32Array} */
    const copy = (schema, key, owner) => {
      const {offset, capacity} = fieldOf(schema, key);
      return core.floats.slice((owner + offset) / 4, (owner + offset) / 4 + capacity);
    };
    core.check(core.call.tile(this.#tick(at), x, z, size, room));
    const layers = Array.from({length: read(core, tile, room).layerCount}, (_, i) => {
      const owner = room + fieldOf(tile, 'layers').offset + i * layer.size;
      return {...read(core, layer, owner), samples: copy(layer, 'samples', owner)};
    });
    return {...core.layout.tile, ground: copy(tile, 'ground', room), layers};
  }

  /**
   * Gives its address. There is room for a hit after it.
   * @param {Shot} stated
   * @param {string} where
   */
  #putShot(stated, where) {
    const core = this.#core;
    const {shot, hit} = core.layout.structs;
    const at = core.room(shot.size + hit.size);
    core.bytes.fill(0, at, at + shot.size + hit.size);
    write(core, shot, at, stated, where, ['tick']);
    return at;
  }

  /** @type {import('../index.js').Client['sweep']} */
  sweep(stated, into) {
    const core = this.#core;
    const {shot, hit} = core.layout.structs;
    const at = this.#putShot(stated, 'sweep');
    if (core.joined) {// or else it meets nothing
      core.check(core.call.sweep(at, at + shot.size));
    }
    return read(core, hit, at + shot.size, into);
  }

  /** @type {import('../index.js').Client['aim']} */
  aim(stated) {
    const core = this.#core;
    const at = this.#putShot(stated, 'aim');
    if (core.joined) {
      core.check(core.call.aim(at));
    }
    return {...read(core, core.layout.structs.shot, at), tick: this.#frame.renderTick};
  }
}
