// One instance of the WebAssembly module, and its memory. Any call may grow that and so replace the
// views here: take them afresh after each, and give none to the user.
import {SeawayError, needs} from './errors.js';

/** @typedef {import('./module.js').Exports} Exports */
/** @typedef {import('./module.js').Layout} Layout */

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', {ignoreBOM: true});

/** @type {WeakMap<WebAssembly.Module, Layout>} */
const layouts = new WeakMap();

/**
 * @param {string} key
 * @param {unknown} value
 */
function camelKeys(key, value) {
  return key === 'key' || key === 'fileKey'
    ? String(value).replace(/_(.)/g, (_, letter) => letter.toUpperCase()) : value;
}

export class Core {
  /** @type {Exports | null} */
  #exports = null;
  layout = /** @type {Layout} */ ({});
  /** @type {import('./module.js').Hooks} */
  hooks = {send: () => false, disconnect() {}};
  /** Whether the last update left a replica that can be read. */
  joined = false;
  bytes = new Uint8Array();
  doubles = new Float64Array();
  words = new Uint32Array();
  floats = new Float32Array();
  view = new DataView(this.bytes.buffer);

  /** @param {WebAssembly.Module} module */
  static async start(module) {
    const core = new Core();
    const instance = await WebAssembly.instantiate(module, core.#imports());
    core.#exports = /** @type {Exports} */ (instance.exports);
    core.#see(core.call.memory.buffer);
    core.call._initialize();
    core.layout = layouts.get(module) ??
      JSON.parse(core.text(core.need(core.call.describe())), camelKeys);
    layouts.set(module, core.layout);
    return core;
  }

  /** @returns {WebAssembly.Imports} */
  #imports() {
    /** @type {Record<string, (...parameters: number[]) => unknown>} */
    const seaway = {
      send: (peer, at, size, reliable) =>
        this.hooks.send(peer, this.bytes.subarray(at, at + size), !!reliable),
      disconnect: (peer) => this.hooks.disconnect(peer),
      normalise: (name, composed, to, size) => this.#normalise(name, !!composed, to, size),
      random: (at, size) => crypto.getRandomValues(this.bytes.subarray(at, at + size)),
    };
    const grown = () => this.#see(this.call.memory.buffer);
    const exit = () => {
      throw new Error('seaway.wasm has aborted');
    };
    return {
      seaway,
      env: {emscripten_notify_memory_growth: grown},
      wasi_snapshot_preview1: {proc_exit: exit},
    };
  }

  /** @type {(name: number, composed: boolean, to: number, size: number) => boolean} */
  #normalise(name, composed, to, size) {
    const normal = this.text(name).normalize(composed ? 'NFC' : 'NFD');
    const {read, written} = encoder.encodeInto(normal, this.bytes.subarray(to, to + size - 1));
    this.bytes[to + written] = 0;
    return read === normal.length;
  }

  /** @param {ArrayBuffer} buffer */
  #see(buffer) {
    this.bytes = new Uint8Array(buffer);
    this.doubles = new Float64Array(buffer);
    this.words = new Uint32Array(buffer);
    this.floats = new Float32Array(buffer);
    this.view = new DataView(buffer);
  }

  get stopped() {
    return !this.#exports;
  }

  /** Lets the memory go. */
  stop() {
    this.#exports = null;
    this.joined = false;
    this.#see(new ArrayBuffer(0));
  }

  /** The module's functions. */
  get call() {
    if (!this.#exports) {
      throw new SeawayError('closed', 'this client has been closed');
    }
    return this.#exports;
  }

  /**
   * @param {number} status
   * @param {string} message
   */
  error(status, message) {
    return new SeawayError(this.layout.statuses[status] ?? 'version', message);
  }

  /** Why the last call failed. */
  get why() {
    return this.text(this.call.errorText());
  }

  /**
   * Throws unless a call's status is OK.
   * @param {number} status
   * @param {string} [where]
   */
  check(status, where) {
    if (status !== 0) {
      throw this.error(status, where ? `${where}: ${this.why}` : this.why);
    }
  }

  /**
   * For a pointer that is null only if memory ran out.
   * @param {number} pointer
   */
  need(pointer) {
    if (pointer === 0) {
      throw new SeawayError('no_memory', 'out of memory');
    }
    return pointer;
  }

  /**
   * The one place for arguments and answers. It keeps its bytes as it grows, but may move.
   * @param {number} size
   */
  room(size) {
    return this.need(size < 2 ** 30 ? this.call.room(size + 1) : 0);
  }

  /**
   * Puts text in the room, after `offset` bytes, and gives its address.
   * @param {unknown} text
   * @param {string} where
   */
  putText(text, where, offset = 0) {
    if (typeof text !== 'string' || text.includes('\0')) {
      throw needs(where, 'a string with no zero in it', text);
    }
    const at = this.room(offset + 3 * text.length) + offset;
    this.bytes[at + encoder.encodeInto(text, this.bytes.subarray(at)).written] = 0;
    return at;
  }

  /**
   * Puts numbers in the room, with space for `more` after them, and gives their address.
   * @param {ArrayLike<number>} numbers
   */
  putNumbers(numbers, more = 0) {
    const at = this.room(8 * (numbers.length + more));
    this.doubles.set(numbers, at / 8);
    return at;
  }

  /**
   * Reads terminated text. If that is still what it `was`, no new string is made.
   * @param {number} at
   */
  text(at, was = '') {
    const {bytes} = this;
    let same = 0;
    while (same < was.length && bytes[at + same] < 0x80 &&
      bytes[at + same] === was.charCodeAt(same)) {
      same++;
    }
    return same === was.length && bytes[at + same] === 0
      ? was : decoder.decode(bytes.subarray(at, bytes.indexOf(0, at)));
  }
}
