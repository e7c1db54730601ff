// A camera that follows the ship, or her captain on foot. Dragging swings it round.

import {MathUtils, Vector3} from 'three';
import {headingOf} from './game.js';

const {clamp, damp} = MathUtils;
const AT_HELM = {distance: 28, height: 4};
const ON_FOOT = {distance: 7, height: 0.9};
const CLEARANCE = 1.2; // metres above the sea and the land

/** The same angle, within half a turn of 0. */
const wrap = (/** @type {number} */ angle) => Math.atan2(Math.sin(angle), Math.cos(angle));

export class ChaseCamera {
  /**
   * @param {import('three').PerspectiveCamera} camera
   * @param {import('./game.js').Game} game
   */
  constructor(camera, game) {
    this.camera = camera;
    this.game = game;
    this.heading = 0;
    this.swing = 0.45;
    this.pitch = 0.17;
    this.zoom = 1;
    this.distance = AT_HELM.distance;
    this.target = new Vector3(0, AT_HELM.height, 0);
    /** From what it follows to `target`, which fades after a change of subject. */
    this.lag = new Vector3();
    /** @type {import('seaway-client').Body | undefined} */
    this.subject = undefined;
    this.shaking = 0;
  }

  /** The way that it looks, as an angle about +y from +x. */
  get bearing() {
    return this.heading + this.swing;
  }

  /** @type {(right: number, down: number) => void} in radians */
  turn(right, down) {
    this.swing = wrap(this.swing - right);
    this.pitch = clamp(this.pitch + down, -0.05, 1.3);
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.zoom = clamp(this.zoom * factor, 0.5, 3);
  }

  /** @param {number} metres */
  shake(metres) {
    this.shaking = Math.max(this.shaking, metres);
  }

  /** @param {boolean} onFoot */
  follow(onFoot) {
    const {game: {ship, sailor, clock: {step}}, target, lag} = this;
    const subject = onFoot ? sailor : ship;
    const {distance, height} = onFoot ? ON_FOOT : AT_HELM;
    const upright = this.camera.aspect < 1 ? 1.3 : 1; // a narrow screen needs more room
    this.distance = damp(this.distance, distance * upright * this.zoom, 4, step);
    if (!subject) {
      return;
    }
    const [x, y, z] = subject.position;
    // It rides only part of each wave, and does not follow a wreck down.
    const goal = new Vector3(x, height + (onFoot ? y : 0.5 * Math.max(y, -2)), z);
    if (subject !== this.subject) {
      lag.subVectors(target, goal);
    }
    const cuts = !this.subject || lag.length() > 30 || subject.teleported && !onFoot;
    this.subject = subject;
    target.copy(goal).add(lag.multiplyScalar(cuts ? 0 : Math.exp(-4 * step)));
    if (ship && !ship.values.sinking && !sailor?.values.overboard) {
      this.heading += wrap(headingOf(ship) - this.heading) * (cuts ? 1 : 1 - Math.exp(-2 * step));
    }
  }

  /** @param {boolean} onFoot */
  update(onFoot) {
    const {camera, target, game: {client, clock}} = this;
    this.follow(onFoot);
    const back = this.distance * Math.cos(this.pitch);
    const {position} = camera;
    position.set(-back * Math.cos(this.bearing), this.distance * Math.sin(this.pitch),
      back * Math.sin(this.bearing)).add(target);
    if (this.game.joined) {
      const floor = Math.max(client.height(position.x, position.z) || 0,
        client.ground(position.x, position.z));
      position.y = Math.max(position.y, floor + CLEARANCE);
    }
    camera.lookAt(target);
    this.shaking = damp(this.shaking, 0, 6, clock.step);
    if (!matchMedia('(prefers-reduced-motion)').matches) {
      position.y += this.shaking * Math.sin(55 * clock.seconds);
    }
    camera.updateMatrixWorld();
  }
}
