// The state of a client's connection, its token, and the updates that it makes by itself.
import {SeawayError} from './errors.js';
import {read} from './read.js';
import {Sockets} from './socket.js';
import {write} from './write.js';

/** After this long without the user's update, the client updates itself, this often. */
const IDLE_MS = 100;
const PERIOD_MS = 16;

const OWN_OPTIONS = ['token', 'signal', 'onProgress', 'remember', 'wasm'];
const INSTANCE_BYTES = 16;

/**
 * Makes this the client that the tab last had at that address. Where storage is forbidden or
 * absent, it stays a new one.
 * @param {import('./core.js').Core} core
 * @param {string} url
 */
function remember(core, url) {
  const at = core.call.instance();
  const instance = core.bytes.subarray(at, at + INSTANCE_BYTES);
  const key = `seaway.instance ${url}`;
  try {
    const kept = sessionStorage.getItem(key)?.split(',').map(Number);
    if (kept?.length === INSTANCE_BYTES) {
      instance.set(kept);
    } else {
      sessionStorage.setItem(key, instance.join());
    }
  } catch {
    // It is only forgotten.
  }
}

export class Connection {
  /** @type {import('../index.js').State} */
  state = 'connecting';
  /** @type {SeawayError | null} */
  error = null;
  #core;
  #frame;
  #events;
  #socket;
  #options;
  #updateClient;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #timer;
  /** When it may next update itself. */
  #dueMs = 0;
  #loaded = -1;
  /** @type {'token' | 'waiting' | 'renewed' | 'failed'} how it stands with an expired token */
  #renewal = 'token';

  /**
   * @param {import('./core.js').Core} core
   * @param {import('./module.js').Frame} frame which each update fills
   * @param {string} url
   * @param {import('../index.js').ConnectOptions} options
   * @param {import('./emitter.js').Emitter} events
   * @param {() => void} updateClient
   */
  constructor(core, frame, url, options, events, updateClient) {
    this.#core = core;
    this.#frame = frame;
    this.#options = options;
    this.#events = events;
    this.#updateClient = updateClient;
    // A hidden tab's timers may wait for a minute, but its packets still come.
    core.hooks = this.#socket = new Sockets(core, url, () => this.#updateIfIdle());
    const def = core.call.options();
    write(core, core.layout.structs.options, def, options, 'connect', OWN_OPTIONS);
    core.check(core.call.create(def, core.putText(url, 'connect')));
    if (options.remember) {
      remember(core, url);
    }
  }

  /** @param {string} [token] */
  start(token) {
    if (token !== undefined) {
      this.#core.check(this.#core.call.setToken(this.#core.putText(token, 'token')), 'token');
    }
    this.#renewal = this.#renewal === 'waiting' ? 'renewed' : 'token';
    this.#timer ??= setInterval(() => this.#updateIfIdle(), PERIOD_MS);
  }

  #updateIfIdle() {
    if (performance.now() >= this.#dueMs) {
      this.#updateClient();
    }
  }

  /** @param {boolean} byUser */
  update(byUser) {
    const core = this.#core;
    const frame = this.#frame;
    const now = performance.now();
    read(core, core.layout.structs.frame, core.need(core.call.update(now)), frame);
    core.joined = frame.state === 'joined';
    // It rests for as long as it worked, or on a slow machine each waiting packet would bring
    // another long update, and they would never be caught up with.
    const end = performance.now();
    const rest = Math.max(Math.min(end - now, IDLE_MS), core.joined ? PERIOD_MS / 2 : 0);
    this.#dueMs = end + (byUser ? IDLE_MS : rest);
    if (core.joined) {
      this.error = null;
      this.#renewal = 'token';
    } else if (frame.why && this.#renewal !== 'failed') {
      this.#noteLoss();
    }
    const renewing = frame.state === 'closed' && this.#renews();
    this.#enter(renewing ? 'connecting' : frame.state);
    if (frame.loaded !== this.#loaded) {
      this.#loaded = frame.loaded;
      this.#events.add('progress', frame.loaded);
    }
  }

  /** A socket that the server closes with no packet has its status in its reason. */
  #noteLoss() {
    const {lastLoss, why} = this.#frame;
    const {statuses} = this.#core.layout;
    const silent = statuses[lastLoss] === 'unreachable' || statuses[lastLoss] === 'timed_out';
    const told = silent ? this.#socket.why : '';
    const message = told ? `${why}; ${told}` : why;
    if (lastLoss !== 0 && !this.error?.message.startsWith(message)) {
      const named = Object.values(statuses).slice(1).find((name) => told.startsWith(`${name}:`));
      this.error = named ? new SeawayError(named, message) : this.#core.error(lastLoss, message);
    }
  }

  /** Asks for another token, unless one that it has just been given has expired too. */
  #renews() {
    const {token} = this.#options;
    if (this.#renewal === 'token' && typeof token === 'function' &&
      this.error?.status === 'token_expired') {
      this.#renewal = 'waiting';
      (async () => this.start(await token()))().catch((error) => {
        if (!this.#core.stopped) {
          this.#renewal = 'failed';
          this.error = new SeawayError('token_expired',
            `the join token has expired, and getting another failed: ${error?.message ?? error}`);
        }
      });
    }
    return this.#renewal === 'waiting';
  }

  /** @param {import('../index.js').State} state */
  #enter(state) {
    if (state === 'closed') {// so that Node can exit
      clearInterval(this.#timer);
      this.#timer = undefined;
    }
    if (state !== this.state) {
      this.state = state;
      this.#events.add('state', state);
    }
  }

  /** @param {SeawayError} error */
  close(error) {
    const core = this.#core;
    core.call.destroy();
    this.#socket.close();
    core.stop();
    this.error = error;
    this.#enter('closed');
  }
}
