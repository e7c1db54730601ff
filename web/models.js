// The models of the bodies in view, each fetched when it is first needed.

import {decodeModel} from './packets.js';

const MAX_IN_FLIGHT = 2;

export class Models {
  /** @param {import('./server.js').Server} server */
  constructor(server) {
    this.server = server;
    /** @type {Map<string, import('./packets.js').Model>} */
    this.known = new Map();
    /** @type {Set<string>} */
    this.inFlight = new Set();
    /** @type {Set<string>} */
    this.wanted = new Set();
  }

  get loading() {
    return this.inFlight.size > 0;
  }

  /**
   * The model, if it has arrived.
   * @param {string} id
   */
  get(id) {
    if (!this.known.has(id) && !this.inFlight.has(id)) {
      this.wanted.add(id);
      this.fetchWanted();
    }
    return this.known.get(id);
  }

  async fetchWanted() {
    for (const id of this.wanted) {
      if (this.inFlight.size >= MAX_IN_FLIGHT) {
        return;
      }
      this.wanted.delete(id);
      this.inFlight.add(id);
      const bytes = await this.server.get('model', {id});
      this.inFlight.delete(id);
      if (bytes) {
        this.known.set(id, decodeModel(bytes));
      }
    }
  }
}
