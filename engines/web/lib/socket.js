// The WebSockets under a client: one packet in each binary message. The C client decides when to
// dial, since a socket is opened whenever it has something to send and there is none.
import {SeawayError} from './errors.js';

/** Past this many unsent bytes, an unreliable packet would be stale by the time that it left. */
const CROWDED_BYTES = 16384;
const MOST_PACKET_BYTES = 65536;

/**
 * A path alone is taken from the page's address, and http from it becomes ws.
 * @param {string | URL} address
 */
export function socketUrl(address) {
  if (typeof WebSocket === 'undefined') {
    throw new SeawayError('unsupported',
      'there is no global WebSocket; use Node 22, or give Node 20 --experimental-websocket');
  }
  let url;
  try {
    const base = /^[./]/.test(String(address)) ? globalThis.location?.href : undefined;
    url = new URL(new URL(address, base).href.replace(/^http/, 'ws'));
  } catch {
    // Refused below.
  }
  if (!url || !/^wss?:$/.test(url.protocol)) {
    throw new SeawayError('invalid',
      `"${address}" is not a server's address, such as ws://127.0.0.1:7448/connect`);
  }
  url.pathname = url.pathname === '/' ? '/connect' : url.pathname;
  url.hash = '';
  return url.href;
}

export class Sockets {
  #core;
  #url;
  #onPacket;
  /** @type {Map<number, WebSocket>} by peer; there are two while it moves between nodes */
  #sockets = new Map();
  /** What is known of why the last socket ended. */
  why = '';

  /**
   * @param {import('./core.js').Core} core
   * @param {string} url
   * @param {() => void} onPacket also told when a socket opens or ends
   */
  constructor(core, url, onPacket) {
    this.#core = core;
    this.#url = url;
    this.#onPacket = onPacket;
  }

  /**
   * @param {number} peer
   * @param {Uint8Array} bytes
   * @param {boolean} reliable
   */
  send(peer, bytes, reliable) {
    const socket = this.#sockets.get(peer);
    if (!socket) {
      this.#open(peer);
      return false;
    }
    if (socket.readyState !== WebSocket.OPEN ||
      (!reliable && socket.bufferedAmount > CROWDED_BYTES)) {
      return false;
    }
    socket.send(bytes.slice()); // Node may read it later
    return true;
  }

  /** @param {number} peer */
  disconnect(peer) {
    const socket = this.#sockets.get(peer);
    this.#sockets.delete(peer);
    socket?.close();
  }

  close() {
    [...this.#sockets.keys()].forEach((peer) => this.disconnect(peer));
  }

  /** @param {number} peer */
  #open(peer) {
    const core = this.#core;
    this.why = '';
    let unexplained = 'no WebSocket opened there. Is seawayd running with --http, and does it ' +
      'allow this page\'s origin? Its log names what it refuses';
    let socket;
    try {
      socket = new WebSocket(core.text(core.call.peerUrl(peer)) || this.#url);
    } catch (error) {// as for ws: from a page that came by https:
      this.#end(peer, /** @type {Error} */ (error).message);
      return;
    }
    this.#sockets.set(peer, socket);
    socket.binaryType = 'arraybuffer';
    /** @param {(event: any) => void} handle */
    const whileCurrent = (handle) => (/** @type {Event} */ event) => {
      if (event.target === this.#sockets.get(peer)) {
        handle(event);
        this.#onPacket();
      }
    };
    socket.onopen = whileCurrent(() => {
      unexplained = '';
    });
    socket.onmessage = whileCurrent((event) => this.#receive(peer, event.data));
    socket.onclose = whileCurrent((event) => this.#end(peer, event.reason || unexplained));
    // Node may follow an error with no close.
    socket.onerror = whileCurrent(() => this.#end(peer, unexplained));
  }

  /**
   * @param {number} peer
   * @param {ArrayBuffer | string} data
   */
  #receive(peer, data) {
    const core = this.#core;
    if (typeof data === 'string' || data.byteLength > MOST_PACKET_BYTES) {
      this.#end(peer, 'it did not answer as a Seaway server');
      return;
    }
    const at = core.room(data.byteLength);
    core.bytes.set(new Uint8Array(data), at);
    core.call.received(peer, at, data.byteLength);
  }

  /**
   * @param {number} peer
   * @param {string} reason
   */
  #end(peer, reason) {
    this.why = reason;
    this.disconnect(peer);
    this.#core.call.lost(peer);
  }
}
