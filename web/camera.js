// A camera that orbits a target, which can follow a body.

import {
  add, clamp, easing, fromRows, lerp, measuring, scale, sideways, sub, unit,
} from './math.js';

/** @typedef {import('./math.js').Vector} Vector */

/**
 * The camera for one picture, relative to the origin that everything is drawn from.
 * @typedef {object} View
 * @property {Vector} origin
 * @property {Vector} eye
 * @property {Vector} target
 * @property {number} distance
 * @property {Vector} axes forward, then right and up as far as the picture's edges
 * @property {Vector} range near and far
 * @property {Vector} projection
 * @property {Vector[]} planes around what is seen, facing in
 */

/**
 * Where the camera is, or is going. Angles are in radians.
 * @typedef {{at: Vector, distance: number, yaw: number, pitch: number}} Pose
 */

const HALF_HEIGHT = Math.tan(24 * Math.PI / 180);
const FAR = 40000;
const WORLD_LIMIT = 1e6;

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/**
 * The direction through a point of a picture, whose edges are at -1 and 1.
 * @type {(view: View, right: number, up: number) => Vector}
 */
export const rayThrough = ({axes}, right, up) =>
  unit([0, 1, 2].map((i) => axes[i] + right * axes[3 + i] + up * axes[6 + i]));

export class Camera {
  /** @param {Pose} pose */
  constructor({at, distance, yaw, pitch}) {
    this.target = at;
    this.distance = distance;
    this.yaw = yaw; // of the line of sight, from +x towards +z
    this.pitch = pitch; // downwards
    this.goal = {target: at, distance};
    this.sliding = false; // the target was panned, and keeps to the ground or the water
    this.lift = 0; // extra pitch, which keeps the eye above the ground
  }

  /** @returns {Pose} */
  get pose() {
    return {at: this.goal.target, distance: this.goal.distance, yaw: this.yaw, pitch: this.pitch};
  }

  /** @param {Pose} pose */
  jumpTo({at, distance, yaw, pitch}) {
    this.lookAt(at);
    this.zoomTo(distance);
    this.turn(yaw - this.yaw, pitch - this.pitch);
    Object.assign(this, this.goal);
  }

  get forward() {
    const pitch = Math.min(this.pitch + this.lift, 1.55);
    const level = Math.cos(pitch);
    return [level * Math.cos(this.yaw), -Math.sin(pitch), level * Math.sin(this.yaw)];
  }

  get eye() {
    return sub(this.target, scale(this.forward, this.distance));
  }

  /** @type {(yaw: number, pitch: number) => void} */
  turn(yaw, pitch) {
    this.yaw += yaw;
    this.pitch = clamp(this.pitch + pitch, 0.03, 1.55);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.zoomTo(this.goal.distance * factor);
  }

  /** @param {number} metres */
  zoomTo(metres) {
    this.goal.distance = clamp(metres, 2, 5000);
  }

  /**
   * Slides over the ground, by shares of the picture's height.
   * @type {(right: number, ahead: number) => void}
   */
  pan(right, ahead) {
    const [cos, sin] = [Math.cos(this.yaw), Math.sin(this.yaw)];
    const slide = [ahead * cos - right * sin, 0, ahead * sin + right * cos];
    this.lookAt(add(this.goal.target, scale(slide, 2 * HALF_HEIGHT * this.distance)));
    this.sliding = true;
  }

  /** @param {Vector} target */
  lookAt(target) {
    this.goal.target = target.map((x) => clamp(x, -WORLD_LIMIT, WORLD_LIMIT));
    this.sliding = false;
  }

  /**
   * @param {number} seconds
   * @param {(x: number, z: number) => number} floorAt -Infinity where it is not known
   */
  ease(seconds, floorAt) {
    const [goalX, , goalZ] = this.goal.target;
    if (this.sliding && Number.isFinite(floorAt(goalX, goalZ))) {
      this.goal.target = [goalX, floorAt(goalX, goalZ), goalZ];
    }
    const share = reducedMotion.matches ? 1 : easing(seconds, 0.18);
    this.target = lerp(this.target, this.goal.target, share);
    this.distance *= (this.goal.distance / this.distance) ** share;
    const [x, , z] = this.eye;
    const needed = Math.asin(clamp((floorAt(x, z) + 1.5 - this.target[1]) / this.distance, 0, 1));
    this.lift += (Math.max(needed - this.pitch, 0) - this.lift) * easing(seconds, 0.25);
  }

  /** @type {(origin: Vector, aspect: number) => View} */
  view(origin, aspect) {
    const {forward, distance} = this;
    const [right, up] = sideways(forward);
    const eye = sub(this.eye, origin);
    const near = clamp(0.03 * distance, 0.2, 40);
    const rows = [
      measuring(scale(right, 1 / (HALF_HEIGHT * aspect)), eye),
      measuring(scale(up, 1 / HALF_HEIGHT), eye),
      measuring(scale(forward, (FAR + near) / (FAR - near)), eye, 2 * FAR * near / (near - FAR)),
      measuring(forward, eye),
    ];
    return {
      origin,
      eye,
      target: sub(this.target, origin),
      distance,
      axes: [...forward, ...scale(right, HALF_HEIGHT * aspect), ...scale(up, HALF_HEIGHT)],
      range: [near, FAR],
      projection: fromRows(rows),
      planes: [rows[0], scale(rows[0], -1), rows[1], scale(rows[1], -1)]
        .map((row) => row.map((x, i) => x + rows[3][i])),
    };
  }
}
