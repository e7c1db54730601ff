// Messages, queries and commands, and the promises of their replies.
import {checkFinite, checkId, checkObject, countItems, needs, unknown} from './errors.js';
import {fieldOf, read} from './read.js';
import {checkTick} from './water.js';
import {write, writeField} from './write.js';

/** @typedef {import('./module.js').Schema} Schema */
/** @typedef {Record<'id' | 'tick' | 'answers' | 'count', number> & {provisional: boolean}} Reply */

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', {ignoreBOM: true});

/**
 * @template {import('./module.js').Kind} Kind
 * @param {Kind[]} kinds
 * @param {string} name
 * @param {string} where
 */
function findKind(kinds, name, where) {
  const kind = kinds.find((each) => each.name === name);
  if (!kind) {
    throw unknown(where, 'kind', name, kinds.map((each) => each.name));
  }
  return kind;
}

export class Requests {
  #core;
  /** @type {Map<number, {take(reply: Reply): void, reject(error: unknown): void}>} by ticket */
  #pending = new Map();

  /** @param {import('./core.js').Core} core */
  constructor(core) {
    this.#core = core;
  }

  /**
   * For the request that was just given.
   * @template Result
   * @param {number} status
   * @param {(reply: Reply) => Result} convert
   * @returns {Promise<Result>}
   */
  #await(status, convert) {
    this.#core.check(status);
    return new Promise((resolve, reject) => this.#pending.set(this.#core.call.ticket(),
      {take: (reply) => resolve(convert(reply)), reject}));
  }

  /** @param {import('./emitter.js').Emitter} events */
  takeReplies(events) {
    const core = this.#core;
    for (let at; (at = core.call.nextReply()) !== 0;) {
      const reply = read(core, core.layout.structs.reply, at);
      const pending = this.#pending.get(reply.ticket);
      this.#pending.delete(reply.ticket);
      if (reply.status === 0) {
        pending?.take(reply);
      } else if (pending) {
        pending.reject(core.error(reply.status, reply.why));
      } else {
        events.add('error', core.error(reply.status, reply.why));
      }
    }
  }

  /** @param {import('./emitter.js').Emitter} events */
  takeMessages(events) {
    const core = this.#core;
    for (let at; (at = core.call.nextMessage()) !== 0;) {
      const {name, data, dataSize, tick} = read(core, core.layout.structs.message, at);
      const bytes = core.bytes.slice(data, data + dataSize);
      events.add('message', {name, text: decoder.decode(bytes), data: bytes, tick});
    }
  }

  /** @param {Error} error */
  fail(error) {
    this.#pending.forEach(({reject}) => reject(error));
    this.#pending.clear();
  }

  /** @type {import('../index.js').Client['send']} */
  async send(name, data = '', {unreliable = false, to} = {}) {
    const core = this.#core;
    const player = to === undefined || to === 'all' ? 0 : checkId(to, 'send.to');
    const bytes = typeof data === 'string' ? encoder.encode(data) : data;
    if (!ArrayBuffer.isView(bytes) || bytes.BYTES_PER_ELEMENT !== 1) {
      throw needs('send', 'a string or a Uint8Array', data);
    }
    const text = core.putText(name, 'send', bytes.length);
    core.bytes.set(bytes, text - bytes.length);
    const status = core.call.sendMessage(
      text, text - bytes.length, bytes.length, !!unreliable, player, to === 'all');
    core.check(status);
    return unreliable ? 0 : this.#await(status, (reply) => reply.tick);
  }

  /** @type {import('../index.js').Client['query']} */
  async query(name, stated = {}) {
    const core = this.#core;
    const {kind, numbers, schema} = findKind(core.layout.queries, name, 'query');
    const query = core.call.newQuery(kind);
    const others = numbers > 0 ? ['items', 'tick'] : ['tick'];
    write(core, core.layout.structs.query, query, stated, name, others);
    const count = numbers > 0 ? countItems(stated.items, numbers, `${name}.items`) : 0;
    const seen = stated.tick === 'seen';
    const tick = seen || stated.tick === undefined ? NaN : checkTick(core, stated.tick);
    const items = core.putNumbers(stated.items ?? []);
    return this.#await(core.call.query(query, seen, tick, items, count), (reply) => ({
      tick: reply.tick,
      provisional: reply.provisional,
      answers: Array.from({length: reply.count},
        (_, i) => read(core, schema, reply.answers + i * schema.size)),
    }));
  }

  /**
   * The keys of a payload stand beside that of what it acts on.
   * @type {import('../index.js').Client['command']}
   */
  async command(name, stated = {}, {durable = false} = {}) {
    const core = this.#core;
    const {kind, schema} = findKind(core.layout.commands, name, 'command');
    const command = core.call.newCommand(kind);
    const payload = schema.fields.find((field) => field.schema);
    const own = schema.fields.filter((field) => field !== payload);
    if (name === 'set_value') {
      this.#writeValue(schema, command, checkObject(stated, name));
    } else {
      write(core, payload?.schema ?? {address: 0, size: 0, fields: []},
        command + (payload?.offset ?? 0), stated, name, own.map((field) => field.key));
      // A name or a carrier that is left out is none.
      for (const field of own) {
        const optional = field.type === 'name' || field.key === 'carrier';
        if (stated[field.key] !== undefined || !optional) {
          writeField(core, field, command, stated[field.key], `${name}.${field.key}`);
        }
      }
    }
    return this.#await(core.call.command(!!durable), ({tick, id}) => ({tick, id}));
  }

  /**
   * Its holder is the `body` or the `player` that is stated, or else the world.
   * @param {Schema} outer
   * @param {number} command
   * @param {Record<string, unknown>} stated
   */
  #writeValue({fields: [payload]}, command, stated) {
    const core = this.#core;
    const schema = /** @type {Schema} */ (payload.schema);
    const value = stated.value ?? null;
    const holder = ['body', 'player'].find((key) => stated[key] !== undefined) ?? 'world';
    write(core, schema, command + payload.offset, {holder, ...stated}, 'set_value', ['value']);
    const type = value === null ? 'none' : typeof value === 'string' ? 'text' : typeof value;
    core.call.commandValue(fieldOf(schema, 'type').choices.indexOf(type),
      type === 'boolean' ? Number(value)
        : type === 'none' || type === 'text' ? 0 : checkFinite(value, 'set_value.value'),
      type === 'text' ? core.putText(value, 'set_value.value') : 0);
  }

  /** @type {import('../index.js').Client['grant']} */
  async grant(player, body, {steer = false, see = false} = {steer: true}) {
    const {call} = this.#core;
    const status = call.grant(checkId(player, 'grant'), checkId(body, 'grant'), !!steer, !!see);
    return this.#await(status, () => undefined);
  }
}
