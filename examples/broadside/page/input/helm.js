// Turns the player's actions into the controls of the ship and of her captain.

import {MathUtils, Quaternion, Vector3} from 'three';
import {headingOf} from '../game.js';
import {WHEEL} from '../models/ship.js';

/** @typedef {import('seaway-client').Body} Body */

export const SAILS = [
  {name: 'Backing', throttle: -1},
  {name: 'Furled', throttle: 0},
  {name: 'Half sail', throttle: 0.5},
  {name: 'Full sail', throttle: 1},
];
const FURLED = 1;
const POST = new Vector3(WHEEL - 0.6, 0, 0); // where the captain stands to steer
const LOOK_RATE = 2; // radians a second

export class Helm {
  /**
   * @param {import('../game.js').Game} game
   * @param {import('./actions.js').Actions} actions
   * @param {import('../camera.js').ChaseCamera} camera
   */
  constructor(game, actions, camera) {
    this.game = game;
    this.actions = actions;
    this.camera = camera;
    this.sail = FURLED;
    this.rudder = 0;
    this.walking = false;
    this.shipId = 0;
    /** @type {number[]} */
    this.steered = [];
    actions.on('ahead', () => this.changeSail(1));
    actions.on('astern', () => this.changeSail(-1));
    actions.on('walk', () => (this.walking = !this.walking));
    for (const order of /** @type {const} */ (['cast_off', 'aboard', 'scuttle'])) {
      actions.on(order, () => game.joined && game.client.send(order));
    }
  }

  get onFoot() {
    const {ship, sailor} = this.game;
    return !ship?.values.sinking && (this.walking || Boolean(sailor?.values.overboard));
  }

  /** @param {number} by */
  changeSail(by) {
    if (!this.onFoot) {
      this.sail = MathUtils.clamp(this.sail + by, 0, SAILS.length - 1);
    }
  }

  /** @param {Body} ship */
  steerShip({id}) {
    const {actions, onFoot, game: {client}} = this;
    if (id !== this.shipId) {
      Object.assign(this, {shipId: id, sail: FURLED, walking: false});
    }
    this.rudder = onFoot ? 0 : actions.stick.x || actions.axis('left', 'right');
    client.steer(id, {throttle: SAILS[this.sail].throttle, rudder: this.rudder});
    // Each tap is a press, even if the button was down in the frame before.
    for (const button of /** @type {const} */ (['pump', 'fire', 'port', 'starboard'])) {
      if (actions.taps.has(button)) {
        client.setChannels(id, {[button]: false});
      }
      client.setChannels(id, {[button]: actions.held(button) && !(button === 'fire' && onFoot)});
    }
  }

  /** The way that the player wants to walk, in the world. */
  wish() {
    const {actions} = this;
    const {x, y} = actions.stick;
    const wish = x || y ? new Vector3(y, 0, x) :
      new Vector3(actions.axis('astern', 'ahead'), 0, actions.axis('left', 'right'));
    return wish.clampLength(0, 1).applyAxisAngle(new Vector3(0, 1, 0), this.camera.bearing);
  }

  /** @type {(sailor: Body, ship: Body) => Vector3} */
  wayToWheel(sailor, ship) {
    const way = POST.clone().applyQuaternion(new Quaternion(...ship.rotation))
      .add(new Vector3(...ship.position)).sub(new Vector3(...sailor.position)).setY(0);
    // Slow frames would carry it past the wheel at full pace.
    const pace = Math.min(0.2 / this.game.clock.step, 1.5);
    return way.multiplyScalar(way.length() < 0.35 ? 0 : pace).clampLength(0, 1);
  }

  /** @type {(sailor: Body, ship: Body) => void} */
  steerSailor(sailor, ship) {
    const {actions, onFoot, game: {client}} = this;
    const way = onFoot ? this.wish() : this.wayToWheel(sailor, ship);
    const rises = onFoot && actions.held('fire');
    client.steer(sailor.id,
      {moveX: way.x, moveZ: way.z, moveY: Number(rises), throttle: Number(actions.held('run'))});
    client.setChannels(sailor.id, {jump: rises});
    if (way.lengthSq() > 0 || !onFoot) {
      const facing = way.lengthSq() > 0 ? Math.atan2(-way.z, way.x) : headingOf(ship);
      client.setChannels(sailor.id, {look: 5 * Math.round(MathUtils.radToDeg(facing) / 5)});
    }
  }

  update() {
    const {actions, game: {client, clock, joined, ship, sailor}} = this;
    this.camera.turn(LOOK_RATE * clock.step * actions.axis('look_left', 'look_right'), 0);
    if (joined) {
      const mine = [...client.steerable()];
      this.steered.filter((id) => !mine.includes(id)).forEach((id) => client.steer(id, null));
      this.steered = mine;
      if (ship && mine.includes(ship.id)) {
        this.steerShip(ship);
      }
      if (ship && sailor && mine.includes(sailor.id)) {
        this.steerSailor(sailor, ship);
      }
    }
    actions.endFrame();
  }
}
