// A window of ripples, stepped as the render time passes.
import {SeawayError, checkFinite} from './errors.js';
import {read} from './read.js';
import {write} from './write.js';

/** After a stall, or in a hidden tab, they fall behind instead. */
const MOST_STEPS = 8;

export class Ripples {
  #core;
  #all;
  #at;
  #stepRate;
  #field;
  #heights;
  #owed = 0;

  /**
   * @param {import('./core.js').Core} core
   * @param {Set<Ripples>} all it is in this until it is closed
   * @param {import('../index.js').RipplesOptions} options
   */
  constructor(core, all, options) {
    const {ripples, field} = core.layout.structs;
    const def = core.call.ripplesOptions();
    write(core, ripples, def, options, 'ripples');
    const room = core.room(4);
    core.check(core.call.createRipples(def, room), 'ripples');
    this.#core = core;
    this.#all = all.add(this);
    this.#at = core.words[room / 4];
    this.#stepRate = read(core, ripples, def).stepRate;
    this.#field = read(core, field, core.call.readRipples(this.#at));
    this.#heights = new Float32Array(this.#field.side ** 2);
    /** @type {number} */
    this.side = this.#field.side;
    /** @type {number} */
    this.spacing = this.#field.spacing;
    /** @type {[number, number]} */
    this.min = this.#field.min;
  }

  get #open() {
    if (this.#at === 0) {
      throw new SeawayError('closed', 'these ripples have been closed');
    }
    return this.#at;
  }

  /** @param {number} seconds of render time since the last update */
  step(seconds) {
    this.#owed = Math.min(this.#owed + Math.max(seconds, 0) * this.#stepRate, MOST_STEPS);
    const steps = Math.floor(this.#owed);
    this.#owed -= steps;
    this.#core.call.stepRipples(this.#open, steps);
  }

  /** @type {(x: number, z: number) => void} */
  scroll(x, z) {
    this.#core.call.scrollRipples(this.#open, checkFinite(x, 'scroll'), checkFinite(z, 'scroll'));
  }

  read() {
    const core = this.#core;
    const at = core.call.readRipples(this.#open);
    const {heights, side, stride} = read(core, core.layout.structs.field, at, this.#field);
    const {floats} = core;
    const into = this.#heights;
    for (let row = 0; row < side; row++) {
      const first = heights / 4 + row * stride;
      for (let column = 0; column < side; column++) {
        into[row * side + column] = floats[first + column];
      }
    }
    return into;
  }

  close() {
    if (this.#all.delete(this) && !this.#core.stopped) {
      this.#core.call.destroyRipples(this.#at);
    }
    this.#at = 0;
  }
}
