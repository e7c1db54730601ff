// Reads the game from the client's values and messages. The README has the contract.

import {MathUtils} from 'three';
import {Clock} from './clock.js';

/** @typedef {import('seaway-client').Body} Body */

const LOADING_SECONDS = 3;

export class Game {
  /** @param {import('seaway-client').Client} client */
  constructor(client) {
    this.client = client;
    this.clock = new Clock();
    /** @type {import('seaway-client').Vector} */
    this.wind = [0, 0, 0];
    /** @type {Body | undefined} */
    this.ship = undefined;
    /** @type {Body | undefined} */
    this.sailor = undefined;
  }

  get joined() {
    return this.client.state === 'joined';
  }

  /** This player's values. */
  get me() {
    return this.client.players.get(this.client.player) ?? {};
  }

  get home() {
    const {home_x: x, home_z: z, home_radius: radius} = this.client.values;
    return {x: Number(x), z: Number(z), radius: Number(radius)};
  }

  update() {
    const {client} = this;
    this.clock.tick();
    client.update();
    if (this.joined) {
      client.wind(undefined, this.wind);
      this.ship = client.body(Number(this.me.ship ?? 0));
      this.sailor = client.body(Number(this.me.sailor ?? 0));
    }
  }

  /** @type {(name: string, listener: (fields: any, tick: number) => void) => void} */
  onMessage(name, listener) {
    this.client.on('message', (message) => {
      if (message.name === name) {
        listener(JSON.parse(message.text), message.tick);
      }
    });
  }

  /** The values of the captain of a ship or a sailor. */
  captainOf(/** @type {Body} */ body) {
    return this.client.players.get(Number(body.values.captain)) ?? {};
  }

  hueOf(/** @type {Body} */ body) {
    return Number(this.captainOf(body).color ?? 30);
  }

  /** @param {import('seaway-client').Value | undefined} tick */
  secondsUntil(tick) {
    return (Number(tick ?? 0) - this.client.renderTick) / this.client.tickRate;
  }

  /**
   * From 0 for a side that has just fired to 1 for one that is ready.
   * @type {(ship: Body, side: 'port' | 'starboard') => number}
   */
  loaded(ship, side) {
    const left = this.secondsUntil(ship.values[`${side}_ready`]);
    return MathUtils.clamp(1 - left / LOADING_SECONDS, 0, 1);
  }
}

/** The angle about +y, in radians, from +x to a body's bow. */
export function headingOf(/** @type {Body} */ {rotation: [x, y, z, w]}) {
  return Math.atan2(2 * (w * y - x * z), 1 - 2 * (y * y + z * z));
}
