// Finds the body under the pointer.

import {inverse, length, rotate, sub} from './math.js';

/** @typedef {import('./math.js').Vector} Vector */

const SLACK = 0.006; // radians, so that a distant body can be hit

/**
 * How far along a ray it enters a box, or Infinity.
 * @type {(from: Vector, along: Vector, min: Vector, max: Vector, margin: number) => number}
 */
function entry(from, along, min, max, margin) {
  let [enters, leaves] = [0, Infinity];
  for (let i = 0; i < 3; i++) {
    const sides = [min[i] - margin, max[i] + margin].map((side) => (side - from[i]) / along[i]);
    enters = Math.max(enters, Math.min(...sides));
    leaves = Math.min(leaves, Math.max(...sides));
  }
  return enters <= leaves ? enters : Infinity;
}

/**
 * The ID of the first body whose box the ray meets, or 0.
 * @param {Vector} eye
 * @param {Vector} direction
 * @param {Iterable<import('./packets.js').Body>} bodies
 * @param {import('./models.js').Models} models
 */
export function pick(eye, direction, bodies, models) {
  let best = {id: 0, distance: Infinity};
  for (const body of bodies) {
    const model = models.get(body.model);
    if (model) {
      const back = inverse(body.rotation);
      const from = rotate(back, sub(eye, body.position));
      const distance =
        entry(from, rotate(back, direction), model.min, model.max, SLACK * length(from));
      best = distance < best.distance ? {id: body.id, distance} : best;
    }
  }
  return best.id;
}
