// The bodies in view, as objects that last and are rewritten in place.
import {fieldOf, read} from './read.js';

/** @typedef {import('./core.js').Core} Core */
/** @typedef {import('../index.js').Model} Model */

/** What a body keeps from the user. */
class Tracked {
  /** @type {import('../index.js').BodyDetail | undefined} */
  detail;
  /** The last update that had it. */
  seen = 0;
  modelKey = -1;

  /**
   * @param {Bodies} owner
   * @param {number} id
   * @param {string} name
   * @param {Model} model
   * @param {import('../index.js').Values} values
   */
  constructor(owner, id, name, model, values) {
    this.model = model;
    this.body = new Body(id, name, model.name, values, () => owner.detail(this));
  }
}

class Body {
  #detail;

  /**
   * @param {number} id
   * @param {string} name
   * @param {string} model
   * @param {import('../index.js').Values} values
   * @param {() => import('../index.js').BodyDetail} detail
   */
  constructor(id, name, model, values, detail) {
    this.id = id;
    this.name = name;
    this.model = model;
    // These start as fractions, so that the engine stores doubles from the first.
    this.position = /** @type {import('../index.js').Vector} */ ([0.5, 0.5, 0.5]);
    this.rotation = /** @type {import('../index.js').Quaternion} */ ([0.5, 0.5, 0.5, 0.5]);
    this.velocity = /** @type {import('../index.js').Vector} */ ([0.5, 0.5, 0.5]);
    this.spin = /** @type {import('../index.js').Vector} */ ([0.5, 0.5, 0.5]);
    this.submerged = 0.5;
    this.values = values;
    this.inView = this.teleported = true;
    this.predicted = this.exact = this.steered = this.ahead = false;
    this.#detail = detail;
  }

  detail() {
    return this.#detail();
  }
}

/**
 * @param {Float64Array} doubles
 * @param {number} at
 * @param {number[]} into
 */
function copy3(doubles, at, into) {
  into[0] = doubles[at];
  into[1] = doubles[at + 1];
  into[2] = doubles[at + 2];
}

export class Bodies {
  /** @type {Body[]} */
  list = [];
  /** @type {Tracked[]} in the order of `list` */
  #tracked = [];
  /** @type {Map<number, Tracked>} */
  #byId = new Map();
  /** @type {WeakMap<object, Tracked>} those that have left the view too */
  #byBody = new WeakMap();
  /** @type {import('../index.js').Joint[]} */
  #joints = [];
  #updates = 0;
  #joins = 0;
  #core;
  #content;
  #values;
  #events;
  /** Where each member lies in a record, in doubles. */
  #places;
  #channelsOffset;

  /**
   * @param {Core} core
   * @param {import('./content.js').Content} content
   * @param {import('./values.js').Values} values
   * @param {import('./emitter.js').Emitter} events
   */
  constructor(core, content, values, events) {
    const {body, detail} = core.layout.structs;
    this.#core = core;
    this.#content = content;
    this.#values = values;
    this.#events = events;
    this.#places = Object.fromEntries(body.fields.map((field) => [field.key, field.offset / 8]));
    this.#channelsOffset = fieldOf(detail, 'channels').offset;
  }

  /** @param {number} id */
  get(id) {
    return this.#byId.get(id)?.body;
  }

  /** @param {object} body */
  modelOf(body) {
    return this.#byBody.get(body)?.model;
  }

  /**
   * @param {import('./module.js').Frame} frame
   * @param {boolean} keepJumps the user has not seen the update before
   */
  update(frame, keepJumps) {
    const core = this.#core;
    const places = this.#places;
    const stride = core.layout.structs.body.size / 8;
    const rejoined = frame.joins !== this.#joins;
    const count = frame.bodyCount;
    const seen = ++this.#updates;
    this.#joins = frame.joins;
    for (let i = 0, at = frame.bodies / 8; i < count; i++, at += stride) {
      const id = core.doubles[at + places.id];
      let tracked = i < this.#tracked.length && this.#tracked[i].body.id === id
        ? this.#tracked[i] : this.#byId.get(id);
      let jumped = rejoined;
      if (!tracked || rejoined || tracked.modelKey !== core.doubles[at + places.model]) {
        const was = tracked;
        tracked = this.#identify(id, tracked, rejoined);
        tracked.modelKey = core.doubles[at + places.model];
        jumped ||= tracked !== was;
      }
      this.#copy(at, tracked.body, jumped || (keepJumps && tracked.body.teleported));
      tracked.seen = seen;
      this.#tracked[i] = tracked;
      this.list[i] = tracked.body;
    }
    if (this.#byId.size > count) {
      this.#tracked.length = this.list.length = count;
      this.#byId.forEach((tracked) => tracked.seen === seen || this.#remove(tracked));
    }
  }

  /**
   * @param {number} at
   * @param {Body} body
   * @param {boolean} jumped
   */
  #copy(at, body, jumped) {
    const {doubles} = this.#core;
    const places = this.#places;
    copy3(doubles, at + places.position, body.position);
    copy3(doubles, at + places.rotation, body.rotation);
    body.rotation[3] = doubles[at + places.rotation + 3];
    copy3(doubles, at + places.velocity, body.velocity);
    copy3(doubles, at + places.spin, body.spin);
    body.submerged = doubles[at + places.submerged];
    body.teleported = jumped || doubles[at + places.teleported] !== 0;
    body.predicted = doubles[at + places.predicted] !== 0;
    body.exact = doubles[at + places.exact] !== 0;
    body.steered = doubles[at + places.steered] !== 0;
    body.ahead = doubles[at + places.ahead] !== 0;
  }

  /**
   * A server that has started on another world may have given the ID to another body.
   * @param {number} id
   * @param {Tracked | undefined} known
   * @param {boolean} rejoined
   */
  #identify(id, known, rejoined) {
    const core = this.#core;
    const name = core.text(core.call.bodyName(id), known?.body.name);
    const model = this.#content.modelAt(core.call.bodyModel(id));
    if (known && known.body.name === name && (!rejoined || known.body.model === model.name)) {
      if (known.model !== model && known.detail) {
        known.detail.channels = Object.create(null);
      }
      known.model = model;
      known.body.model = model.name;
      return known;
    }
    if (known) {
      this.#remove(known);
    }
    const tracked = new Tracked(this, id, name, model, this.#values.attach(id));
    this.#byId.set(id, tracked);
    this.#byBody.set(tracked.body, tracked);
    this.#events.add('appear', tracked.body);
    return tracked;
  }

  /** @param {Tracked} tracked */
  #remove({body}) {
    body.inView = false;
    this.#byId.delete(body.id);
    this.#values.detach(body.id);
    this.#events.add('vanish', body);
  }

  /**
   * While the client rejoins, and once the body is out of view, this is what was last known.
   * @param {Tracked} tracked
   */
  detail(tracked) {
    const core = this.#core;
    const at = tracked.body.inView && core.joined ? core.call.bodyDetail(tracked.body.id) : 0;
    const detail = tracked.detail ??= this.#blankDetail(tracked);
    if (at !== 0) {
      read(core, core.layout.structs.detail, at, detail);
      const {channels} = tracked.model;
      for (let i = 0; i < channels.length; i++) {
        detail.channels[channels[i].name] = core.doubles[(at + this.#channelsOffset) / 8 + i];
      }
    }
    return detail;
  }

  /**
   * For a body that is first asked about when it can no longer be read.
   * @param {Tracked} tracked
   * @returns {import('../index.js').BodyDetail}
   */
  #blankDetail({body, model}) {
    const {position, rotation, velocity, spin} = body;
    const axes = this.#core.layout.structs.axes.fields.filter((field) => !field.hidden);
    const channels = Object.fromEntries(model.channels.map(({name, start}) => [name, start]));
    return {
      tick: 0,
      state: structuredClone({position, rotation, velocity, spin}),
      controls: /** @type {any} */ (Object.fromEntries(axes.map(({key}) => [key, 0]))),
      motion: 'dynamic', mode: 'land', footing: 'none', deck: 0, carrier: 0,
      mass: model.mass, waterline: NaN, floodwater: 0, interiors: [], holes: [],
      channels: Object.setPrototypeOf(channels, null),
      throttles: [], sails: [], propellerAngles: [], foilAngles: [],
    };
  }

  joints() {
    const core = this.#core;
    const joints = this.#joints;
    if (core.joined) {
      let count = 0;
      for (let at = core.call.nextJoint(true); at !== 0; at = core.call.nextJoint(false), count++) {
        joints[count] = read(core, core.layout.structs.joint, at, joints[count]);
      }
      if (joints.length !== count) {
        joints.length = count;
      }
    }
    return joints;
  }
}
