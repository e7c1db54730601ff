// The game's values, as plain objects that each update keeps up to date.
import {read} from './read.js';

/** @typedef {Record<string, import('../index.js').Value | undefined>} Holder */

/** @returns {Holder} */
const newHolder = () => Object.create(null);

/** @param {Holder} holder */
const isEmpty = (holder) => Object.keys(holder).length === 0;

export class Values {
  world = newHolder();
  /** @type {Map<number, Holder>} */
  players = new Map();
  /** @type {Map<number, Holder>} of the bodies that are in view or have any */
  #bodies = new Map();
  /** @type {Set<number>} */
  #inView = new Set();
  /** @type {any} */
  #change = {};

  /** @param {number} id of a body that has come into view */
  attach(id) {
    this.#inView.add(id);
    return this.#holder(this.#bodies, id);
  }

  /** @param {number} id of one that has left it */
  detach(id) {
    this.#inView.delete(id);
    if (isEmpty(this.#holder(this.#bodies, id))) {
      this.#bodies.delete(id);
    }
  }

  /**
   * @param {Map<number, Holder>} holders
   * @param {number} id
   */
  #holder(holders, id) {
    const holder = holders.get(id) ?? newHolder();
    holders.set(id, holder);
    return holder;
  }

  /**
   * @param {import('./core.js').Core} core
   * @param {import('./module.js').Frame} frame
   * @param {import('./emitter.js').Emitter} events
   */
  update(core, frame, events) {
    const schema = core.layout.structs.value;
    for (let i = 0; i < frame.changeCount; i++) {
      const change = read(core, schema, frame.changes + i * schema.size, this.#change);
      const {holder, id, name, type} = change;
      const holders = holder === 'body' ? this.#bodies : this.players;
      const values = holder === 'world' ? this.world : this.#holder(holders, id);
      if (type !== 'none') {
        values[name] = change[type];
      } else {
        delete values[name];
        if (isEmpty(values) && !(holder === 'body' && this.#inView.has(id))) {
          holders.delete(id);
        }
      }
      if (events.wants('value')) {
        events.add('value', {holder, id, name, value: values[name]});
      }
    }
  }
}
