// Controls and channels.
import {SeawayError, checkFinite, checkId, checkObject, unknown} from './errors.js';

/** Far more than can be steered at once. */
const MOST_HELD = 64;

/**
 * @typedef {object} Held the channels that are held on one body
 * @property {Map<string, number>} numbers
 * @property {import('../index.js').Model | undefined} model that they were last given to
 * @property {Map<string, number>} indices in that model
 */

export class Steering {
  #core;
  #bodies;
  /** @type {Map<string, number>} each one's place in sw_controls */
  #axes;
  /** @type {Map<number, Held>} */
  #held = new Map();
  /** Some wait for their body to come into view. */
  #waiting = false;

  /**
   * @param {import('./core.js').Core} core
   * @param {import('./bodies.js').Bodies} bodies
   */
  constructor(core, bodies) {
    const fields = core.layout.structs.axes.fields.filter((field) => !field.hidden);
    this.#core = core;
    this.#bodies = bodies;
    this.#axes = new Map(fields.map((field) => [field.key, field.offset]));
  }

  /**
   * @param {number} id
   * @param {Record<string, number | undefined> | null} controls
   */
  steer(id, controls) {
    const {call} = this.#core;
    checkId(id, 'steer');
    if (controls === null) {
      this.#held.delete(id);
    } else {
      for (const key in checkObject(controls, 'steer')) {
        if (!this.#axes.has(key)) {
          throw unknown('steer', 'control', key, this.#axes.keys());
        }
        checkFinite(controls[key] ?? 0, key);
      }
      for (const key in controls) {
        call.setAxis(/** @type {number} */ (this.#axes.get(key)), controls[key] ?? 0);
      }
    }
    this.#core.check(call.steer(id, controls !== null));
  }

  /**
   * @param {number} id
   * @param {Readonly<Record<string, number | boolean>>} channels
   */
  setChannels(id, channels) {
    for (const name in checkObject(channels, 'setChannels')) {
      if (typeof channels[name] !== 'boolean') {
        checkFinite(channels[name], name);
      }
    }
    let held = this.#held.get(checkId(id, 'setChannels'));
    if (!held) {
      held = {numbers: new Map(), model: undefined, indices: new Map()};
      this.#held.set(id, held);
      this.#forgetOldest();
    }
    for (const name in channels) {
      held.numbers.set(name, Number(channels[name]));
    }
    this.#give(id, held);
  }

  #forgetOldest() {
    for (const id of this.#held.keys()) {
      if (this.#held.size > MOST_HELD && !this.#bodies.get(id)?.steered) {
        this.#held.delete(id);
      }
    }
  }

  /**
   * A name that the model lacks is dropped, with an error.
   * @param {number} id
   * @param {Held} held
   */
  #give(id, held) {
    const core = this.#core;
    const body = core.joined ? this.#bodies.get(id) : undefined;
    const model = body && this.#bodies.modelOf(body);
    if (held.model !== model) {
      held.model = model;
      held.indices.clear();
    }
    if (!model) {
      this.#waiting = true;
      return;
    }
    const fault = held.indices.size === held.numbers.size ? null : this.#findChannels(id, held);
    const at = core.room(8 * model.channels.length) / 8;
    core.doubles.fill(NaN, at, at + model.channels.length);
    held.indices.forEach((index, name) => {
      core.doubles[at + index] = /** @type {number} */ (held.numbers.get(name));
    });
    core.check(core.call.setChannels(id, 8 * at));
    if (fault) {
      throw fault;
    }
  }

  /**
   * @param {number} id
   * @param {Held} held
   */
  #findChannels(id, held) {
    const core = this.#core;
    let fault = null;
    for (const name of held.numbers.keys()) {
      const index = core.call.findChannel(id, core.putText(name, 'setChannels'));
      if (index < 0) {
        fault = new SeawayError('not_found', core.why);
        held.numbers.delete(name);
      } else {
        held.indices.set(name, index);
      }
    }
    return fault;
  }

  /** @param {import('./emitter.js').Emitter} events */
  update(events) {
    if (!this.#waiting) {
      return;
    }
    this.#waiting = false;
    this.#held.forEach((held, id) => {
      try {
        if (!held.model) {
          this.#give(id, held);
        }
      } catch (error) {
        events.add('error', error);
      }
    });
  }
}
