// Decodes the server's answers: a JSON head, then little-endian arrays. The files of
// src/inspector/ write them.

import {LAYER_FIELDS, TILE_SIDE} from './sea/texels.js';

/** @typedef {import('./math.js').Vector} Vector */

/**
 * @typedef {object} World
 * @property {string} title
 * @property {boolean} live
 * @property {number} tickRate
 * @property {number} firstTick of a recording
 * @property {number} lastTick
 * @property {number} rewindTicks
 * @property {Vector} start where the camera first looks
 * @property {number} heading from there towards the land, in radians
 * @property {number} seaLevel
 */

/** @typedef {{name: string, at: Vector, size: number}} Place */

/**
 * @typedef {object} Match
 * @property {number} id
 * @property {string} name
 * @property {number} likeness 0 for the whole name, 1 for its start and 2 for another part
 * @property {number} distance from the camera's target
 */

/**
 * Part of a search. It goes on from `next`, unless that is 0.
 * @typedef {{bodies: Match[], total: number, next: number}} Matches
 */

/**
 * @typedef {object} Body
 * @property {number} id
 * @property {string} model
 * @property {Vector} position
 * @property {Vector} rotation
 */

/**
 * What a frame tells of each of its bodies. What is not known is NaN.
 * @typedef {object} Readings
 * @property {Vector} velocity
 * @property {number} mass
 * @property {number} waterline
 * @property {number} submerged
 * @property {number} floodwater in kg
 * @property {string} name
 */

/**
 * What it tells only of the selected body, and in a still, of the nearest.
 * @typedef {object} Details
 * @property {string} motion
 * @property {string | null} water
 * @property {boolean[]} pontoons wet or not
 * @property {string} region
 * @property {string} [node] of a cluster, that holds it; "" if none does
 * @property {boolean} [mirror] whether that is another than the one that answers
 * @property {number} joints
 * @property {boolean} touching
 * @property {{kind: string, newtons: number, color: number}[]} forces
 * @property {{name: string, value: number | boolean | string, audience: string}[]} values
 * @property {{name: string, volume: number, capacity: number}[]} interiors
 * @property {number} holes
 */

/**
 * A node of a cluster, or a territory that has none.
 * @typedef {object} Member
 * @property {string} name
 * @property {'holding' | 'standby' | 'leaving' | 'vacant'} state
 * @property {string} holds
 * @property {number} bodies
 * @property {number} mirrors
 * @property {number} clients
 * @property {number} ticksBehind
 * @property {number} given bodies, in all
 * @property {number} received
 * @property {number} bytesSent to other nodes, in all
 */

/** @typedef {{node: string, connected: boolean, cutOff: boolean, members: Member[]}} Cluster */

/**
 * @typedef {object} Touch
 * @property {number} tick
 * @property {'contact' | 'contact_end' | 'sensor_enter' | 'sensor_exit'} event
 * @property {{id: number, name: string}[]} bodies two; an ID of 0 is the ground
 * @property {number} impulse
 */

/**
 * @typedef {object} Shape
 * @property {number} form 0 line, 1 arrow, 2 sphere
 * @property {number} layer one of the SW_DEBUG_ bits
 * @property {number} color
 * @property {number} body
 * @property {Vector} from
 * @property {Vector} to
 * @property {number} radius
 */

/**
 * The uniforms of one water, as 32-bit words, a quarter and three quarters into the frame's tick.
 * @typedef {{early: Uint32Array, late: Uint32Array}} Sea
 */

/**
 * @typedef {object} Frame
 * @property {number} tick
 * @property {number} present the server's tick when it answered
 * @property {Vector} origin of the seas' uniforms, and so of everything that is drawn
 * @property {number} bodyCount in the viewer's sight
 * @property {boolean} settled whether the server has finished choosing the nearest bodies
 * @property {boolean} allOverlaid whether no body was left out of the overlays
 * @property {number} clients
 * @property {Cluster} [cluster]
 * @property {Vector} wind
 * @property {number} waveBound at the camera's target
 * @property {string | null} warning
 * @property {Record<number, number[]>} sails by body: the share of each that is set; all, if absent
 * @property {Record<number, Details | undefined>} details by body
 * @property {Record<number | 'near', Touch[] | undefined>} touches by body, the newest first
 * @property {Map<number, Body>} bodies
 * @property {() => Map<number, Readings>} readings decoded when they are first wanted
 * @property {Shape[]} shapes
 * @property {Map<number, Sea>} seas
 * @property {Vector[]} trails splashes and wakes: x, z, radius, speed and age
 * @property {Vector[]} load oldest first: mean and worst ms a tick, bytes a second out and in
 */

/**
 * @typedef {object} Part
 * @property {'box' | 'sphere' | 'capsule' | 'cylinder' | 'mesh'} kind
 * @property {Vector} at
 * @property {Vector} rotation
 * @property {Vector} size
 * @property {Vector} corners of a mesh: nine numbers a triangle
 */

/** @typedef {{at: Vector, area: number}} Sail */
/** @typedef {{name: string, min: Vector, max: Vector, parts: Part[], sails: Sail[]}} Model */

/** @typedef {import('./sea/texels.js').TileData} TileData */

const utf8 = new TextDecoder('utf-8', {ignoreBOM: true});

class Reader {
  /** @param {ArrayBuffer} bytes */
  constructor(bytes) {
    this.view = new DataView(bytes);
    this.at = 0;
  }

  head() {
    return JSON.parse(utf8.decode(this.take(this.u32())));
  }

  /** @param {number} size */
  take(size) {
    this.at += size;
    return this.view.buffer.slice(this.at - size, this.at);
  }

  u8() {
    return this.view.getUint8(this.at++);
  }

  u16() {
    return this.u8() + 256 * this.u8();
  }

  u32() {
    this.at += 4;
    return this.view.getUint32(this.at - 4, true);
  }

  id() {
    return this.u32() + this.u32() * 2 ** 32;
  }

  contentId() {
    const low = this.u32();
    return [this.u32(), low].map((half) => half.toString(16).padStart(8, '0')).join('');
  }

  /** @param {number} count */
  f32s(count) {
    return Array.from({length: count}, () => this.view.getFloat32((this.at += 4) - 4, true));
  }

  /** @param {number} count */
  f64s(count) {
    return Array.from({length: count}, () => this.view.getFloat64((this.at += 8) - 8, true));
  }

  /**
   * A count, then that many records.
   * @template T
   * @param {() => T} read
   */
  list(read) {
    return Array.from({length: this.u32()}, read);
  }
}

/**
 * An answer that has only a head.
 * @param {ArrayBuffer} bytes
 */
export const decodeHead = (bytes) => new Reader(bytes).head();

/** @type {(bytes: ArrayBuffer) => Model} */
export function decodeModel(bytes) {
  const reader = new Reader(bytes);
  const model = reader.head();
  for (const part of model.parts) {
    part.corners = reader.f32s(9 * reader.u32());
  }
  return model;
}

/** @type {(bytes: ArrayBuffer, bodies: Body[]) => Map<number, Readings>} */
function decodeReadings(bytes, bodies) {
  const reader = new Reader(bytes);
  return new Map(bodies.map(({id}) => {
    const velocity = reader.f32s(3);
    const [mass, waterline, submerged, floodwater] = reader.f32s(4);
    const name = utf8.decode(reader.take(reader.u8()));
    return [id, {velocity, mass, waterline, submerged, floodwater, name}];
  }));
}

/**
 * @template T
 * @param {() => T} make
 */
function once(make) {
  /** @type {T | undefined} */
  let made;
  return () => (made = made ?? make());
}

/** @type {(bytes: ArrayBuffer) => Frame} */
export function decodeFrame(bytes) {
  const reader = new Reader(bytes);
  const head = reader.head();
  const bodies = reader.list(() => ({
    id: reader.id(),
    model: reader.contentId(),
    position: reader.f64s(3),
    rotation: reader.f32s(4),
  }));
  const readings = reader.take(reader.u32());
  const shapes = reader.list(() => ({
    form: reader.u16(),
    layer: reader.u16(),
    color: reader.u32(),
    body: reader.id(),
    from: reader.f64s(3),
    to: reader.f64s(3),
    radius: reader.f32s(1)[0],
  }));
  const words = () => new Uint32Array(reader.take(4 * reader.u32()));
  const seas = reader.list(() => ({water: reader.u32(), early: words(), late: words()}));
  return {
    ...head,
    bodies: new Map(bodies.map((body) => [body.id, body])),
    readings: once(() => decodeReadings(readings, bodies)),
    shapes,
    seas: new Map(seas.map((sea) => [sea.water, sea])),
    trails: reader.list(() => [...reader.f64s(2), ...reader.f32s(3)]),
    load: reader.list(() => reader.f32s(4)),
  };
}

/** @type {(bytes: ArrayBuffer) => TileData} */
export function decodeTile(bytes) {
  const reader = new Reader(bytes);
  const grid = (/** @type {number} */ fields) =>
    new Float32Array(reader.take(4 * fields * TILE_SIDE ** 2));
  return {
    ground: reader.head().ground ? grid(1) : null,
    layers: reader.list(() => ({
      water: reader.u32(),
      base: reader.f32s(1)[0],
      samples: grid(LAYER_FIELDS),
    })),
  };
}
