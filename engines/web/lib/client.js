// A client: what the user calls, and the order of an update.
import {Bodies} from './bodies.js';
import {Connection} from './connection.js';
import {Content} from './content.js';
import {Emitter} from './emitter.js';
import {SeawayError, checkId, needs} from './errors.js';
import {fieldOf, read, readUnsigned} from './read.js';
import {Requests} from './requests.js';
import {Ripples} from './ripples.js';
import {Steering} from './steering.js';
import {Values} from './values.js';
import {LocalQueries} from './water.js';

/** @typedef {import('../index.js').Client} Api */

const OWN_EVENTS = ['state', 'progress', 'world', 'appear', 'vanish', 'value', 'message', 'error'];

/** @implements {Api} */
export class Client extends LocalQueries {
  #core;
  #frame;
  #events;
  #connection;
  #content;
  #values = new Values();
  #bodies;
  #steering;
  #requests;
  /** @type {Set<Ripples>} */
  #ripples = new Set();
  /** @type {number[]} */
  #steerable = [];
  /** The user has called `update`; and the last update was not the user's. */
  #driven = false;
  #unseen = true;

  /**
   * @param {import('./core.js').Core} core
   * @param {string} url
   * @param {import('../index.js').ConnectOptions} options
   */
  constructor(core, url, options) {
    const frame = /** @type {import('./module.js').Frame} */ ({});
    super(core, frame);
    this.#core = core;
    this.#frame = frame;
    this.#events = new Emitter(
      [...OWN_EVENTS, ...core.layout.events.flatMap((type) => type?.name ?? [])]);
    this.#content = new Content(core);
    this.#bodies = new Bodies(core, this.#content, this.#values, this.#events);
    this.#steering = new Steering(core, this.#bodies);
    this.#requests = new Requests(core);
    this.#connection = new Connection(core, frame, url, options, this.#events,
      () => this.#update(false));
  }

  /**
   * @param {import('./core.js').Core} core
   * @param {string} url
   * @param {import('../index.js').ConnectOptions} options
   * @param {string} [token]
   * @returns {Promise<Client>}
   */
  static join(core, url, options, token) {
    const {signal, onProgress} = options;
    const client = new Client(core, url, options);
    return new Promise((resolve, reject) => {
      const abort = () => settle(false, signal?.reason);
      const stops = [
        client.on('state', (state) => {
          if (state === 'joined' || state === 'closed') {
            settle(state === 'joined', client.error);
          }
        }),
        client.on('progress', onProgress ?? (() => {})),
        () => signal?.removeEventListener('abort', abort),
      ];
      /** @type {(joined: boolean, error: unknown) => void} */
      const settle = (joined, error) => {
        stops.forEach((stop) => stop());
        if (joined) {
          resolve(client);
        } else {
          reject(error);
          client.close();
        }
      };
      client.#connection.start(token || undefined);
      signal?.addEventListener('abort', abort);
      client.#update(false);
    });
  }

  get state() { return this.#connection.state; }
  get error() { return this.#connection.error; }
  get player() { return this.#frame.player; }
  get role() { return this.#frame.role; }
  get joins() { return this.#frame.joins; }
  get roundTripMs() { return this.#frame.roundTripMs; }
  get tickRate() { return this.#frame.tickRate; }
  get renderTick() { return this.#frame.renderTick; }
  get serverTick() { return this.#frame.serverTick; }
  get values() { return this.#values.world; }
  get players() { return this.#values.players; }

  update() {
    if (!this.#core.stopped) {
      this.#driven = true;
      this.#update(true);
    }
  }

  /** @param {boolean} byUser */
  #update(byUser) {
    const core = this.#core;
    const frame = this.#frame;
    const events = this.#events;
    const before = frame.renderTick;
    this.#connection.update(byUser);
    if (core.joined) {
      this.#content.update(frame, events);
      this.#bodies.update(frame, this.#unseen);
      this.#readSteerable();
      this.#steering.update(events);
      this.#readEvents();
      if (this.#ripples.size > 0) {
        this.#ripples.forEach((each) => each.step((frame.renderTick - before) / frame.tickRate));
      }
    } else if (this.state === 'closed') {
      this.#content.fail(/** @type {SeawayError} */ (this.error));
    }
    this.#unseen = !byUser;
    this.#values.update(core, frame, events);
    this.#requests.takeReplies(events);
    // The game's greeting must not be lost while a page is still setting itself up.
    if (this.#driven || events.wants('message')) {
      this.#requests.takeMessages(events);
    }
    events.flush();
  }

  #readSteerable() {
    const {steerable, steerableCount} = this.#frame;
    for (let i = 0; i < steerableCount; i++) {
      this.#steerable[i] = readUnsigned(this.#core.view, steerable + 8 * i, 8);
    }
    if (this.#steerable.length !== steerableCount) {
      this.#steerable.length = steerableCount;
    }
  }

  /** Only those that have a listener become objects. */
  #readEvents() {
    const core = this.#core;
    const {events, eventCount} = this.#frame;
    const common = core.layout.structs.event;
    const kindOffset = eventCount > 0 ? fieldOf(common, 'kind').offset : 0;
    for (let i = 0, at = events; i < eventCount; i++, at += common.size) {
      const type = core.layout.events[core.view.getUint32(at + kindOffset, true)];
      if (type && this.#events.wants(type.name)) {
        const event = read(core, type.schema, at, read(core, common, at));
        event.kind = type.name;
        this.#events.add(type.name, event);
      }
    }
  }

  /** @type {Api['on']} */
  on(name, listener) {
    return this.#events.on(name, listener);
  }

  close() {
    if (!this.#core.stopped) {
      const error = new SeawayError('closed', 'this client has been closed');
      this.#connection.close(error);
      this.#requests.fail(error);
      this.#content.fail(error);
      this.#events.flush();
    }
  }

  /** @param {string} token */
  setToken(token) {
    this.#connection.start(String(token));
  }

  statistics() {
    const core = this.#core;
    const counts = read(core, core.layout.structs.statistics, core.call.statistics());
    return {...counts, memoryBytes: core.bytes.length};
  }

  bodies() {
    return this.#bodies.list;
  }

  /** @param {number | string} idOrName */
  body(idOrName) {
    const core = this.#core;
    if (typeof idOrName !== 'string') {
      return this.#bodies.get(checkId(idOrName, 'body'));
    }
    return core.joined ? this.#bodies.get(core.call.findBody(core.putText(idOrName, 'body')))
      : this.#bodies.list.find((body) => idOrName !== '' && body.name === idOrName);
  }

  joints() {
    return this.#bodies.joints();
  }

  steerable() {
    return this.#steerable;
  }

  /** @type {Api['lookFrom']} */
  lookFrom(x, y, z) {
    this.#core.check(this.#core.call.lookFrom(x, y, z));
  }

  /** @type {Api['steer']} */
  steer(id, controls) {
    this.#steering.steer(id, controls);
  }

  /** @type {Api['setChannels']} */
  setChannels(id, channels) {
    this.#steering.setChannels(id, channels);
  }

  /** @type {Api['send']} */
  send(name, data, options) {
    const sent = this.#requests.send(name, data, options);
    sent.catch((error) => {
      if (error.status !== 'closed') {
        this.#events.add('error', error);
        this.#events.flush();
      }
    });
    return sent;
  }

  /** @type {Api['query']} */
  query(kind, query) {
    return this.#requests.query(kind, query);
  }

  /** @type {Api['command']} */
  command(kind, fields, options) {
    return this.#requests.command(kind, fields, options);
  }

  /** @type {Api['grant']} */
  grant(player, body, rights) {
    return this.#requests.grant(player, body, rights);
  }

  /** @type {Api['model']} */
  model(bodyOrName) {
    const model = typeof bodyOrName === 'string'
      ? this.#content.model(bodyOrName) : this.#bodies.modelOf(bodyOrName);
    if (!model) {
      throw needs('model', 'a body of this client or a model\'s name', bodyOrName);
    }
    return model;
  }

  /** @type {Api['triangles']} */
  async triangles(model) {
    if (this.state === 'closed') {
      throw this.error;
    }
    return this.#content.triangles(model);
  }

  terrain() {
    return this.#content.terrain();
  }

  waters() {
    return this.#content.waters();
  }

  /** @type {Api['ripples']} */
  ripples(options = {}) {
    return new Ripples(this.#core, this.#ripples, options);
  }
}
