// Listeners by name. Events wait until an update is complete, so a listener may call anything.
import {needs, unknown} from './errors.js';

export class Emitter {
  /** @type {Map<string, readonly ((event: any) => void)[]>} */
  #listeners;
  /** @type {any[]} names and their events, in turn */
  #queue = [];
  #flushing = false;

  /** @param {string[]} names */
  constructor(names) {
    this.#listeners = new Map(names.map((name) => [name, []]));
  }

  /**
   * @param {string} name
   * @param {(event: any) => void} listener
   */
  on(name, listener) {
    const all = this.#listeners;
    if (!all.has(name)) {
      throw unknown('on', 'event', name, all.keys());
    }
    if (typeof listener !== 'function') {
      throw needs('on', 'a function', listener);
    }
    const own = (/** @type {unknown} */ event) => listener(event);
    all.set(name, [...this.#of(name), own]);
    return () => {
      all.set(name, this.#of(name).filter((each) => each !== own));
    };
  }

  /** @param {string} name */
  #of(name) {
    return /** @type {readonly ((event: any) => void)[]} */ (this.#listeners.get(name));
  }

  /** @param {string} name */
  wants(name) {
    return this.#of(name).length > 0;
  }

  /**
   * @param {string} name
   * @param {unknown} [event]
   */
  add(name, event) {
    if (this.wants(name)) {
      this.#queue.push(name, event);
    }
  }

  /** What a listener throws is reported as uncaught, and stops nothing. */
  flush() {
    const queue = this.#queue;
    if (this.#flushing || queue.length === 0) {
      return;
    }
    this.#flushing = true;
    for (let i = 0; i < queue.length; i += 2) {
      for (const listener of this.#of(queue[i])) {
        try {
          listener(queue[i + 1]);
        } catch (error) {
          queueMicrotask(() => {
            throw error;
          });
        }
      }
    }
    queue.length = 0;
    this.#flushing = false;
  }
}
