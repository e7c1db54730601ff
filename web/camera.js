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

const HALF_HEIGHT = Math.tan(24 * Math.PI / 180);
const FAR = 40000;
const WORLD_LIMIT = 1e6;

export class Camera {
  /**
   * @param {Vector} target
   * @param {number} yaw
   */
  constructor(target, yaw) {
    this.target = target;
    this.distance = 38;
    this.yaw = yaw; // of the line of sight, from +x towards +z
    this.pitch = 0.18; // downwards
    this.goal = {target, distance: this.distance};
    this.sliding = false; // the target was panned, and keeps to the ground or the water
    this.lift = 0; // extra pitch, which keeps the eye above the ground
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
    this.goal.distance = clamp(this.goal.distance * factor, 2, 5000);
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
    this.target = lerp(this.target, this.goal.target, easing(seconds, 0.18));
    this.distance *= (this.goal.distance / this.distance) ** easing(seconds, 0.18);
    const [x, , z] = this.eye;
    const needed = Math.asin(clamp((floorAt(x, z) + 1.5 - this.target[1]) / this.distance, 0, 1));
    this.lift += (Math.max(needed - this.pitch, 0) - this.lift) * easing(seconds, 0.25);
  }

  /**
   * The direction through a point of the picture, given from its centre in half heights.
   * @type {(x: number, y: number) => Vector}
   */
  rayThrough(x, y) {
    const [right, up] = sideways(this.forward);
    return unit(add(this.forward, scale(add(scale(right, x), scale(up, y)), HALF_HEIGHT)));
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
