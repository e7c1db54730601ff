// Finds the body under the pointer.

import {cross, dot, inverse, length, rotate, sub} from './math.js';
import {cornersOf} from './render/meshes.js';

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
 * How far along a ray it meets a triangle, or Infinity (Möller and Trumbore).
 * @type {(from: Vector, along: Vector, corners: Vector[]) => number}
 */
function triangleHit(from, along, [a, b, c]) {
  const [first, second, offset] = [sub(b, a), sub(c, a), sub(from, a)];
  const [p, q] = [cross(along, second), cross(offset, first)];
  const [u, v, distance] =
    [dot(offset, p), dot(along, q), dot(second, q)].map((x) => x / dot(first, p));
  return u >= 0 && v >= 0 && u + v <= 1 && distance > 0 ? distance : Infinity;
}

/** @type {(from: Vector, along: Vector, part: import('./packets.js').Part) => number} */
function partHit(from, along, part) {
  const [start, way] = [sub(from, part.at), along].map((v) => rotate(inverse(part.rotation), v));
  const corners = cornersOf(part).map(({position}) => position);
  let nearest = Infinity;
  for (let i = 0; i < corners.length; i += 3) {
    nearest = Math.min(nearest, triangleHit(start, way, corners.slice(i, i + 3)));
  }
  return nearest;
}

/**
 * The ID of the first body that the ray meets, or else of the first whose box it nearly does, or 0.
 * A ship's box also holds all that is on its deck.
 * @param {Vector} eye
 * @param {Vector} direction
 * @param {Iterable<import('./packets.js').Body>} bodies
 * @param {import('./models.js').Models} models
 */
export function pick(eye, direction, bodies, models) {
  let best = {id: 0, hit: Infinity, box: Infinity};
  for (const body of bodies) {
    const model = models.get(body.model);
    const back = inverse(body.rotation);
    const [from, along] = [sub(eye, body.position), direction].map((v) => rotate(back, v));
    const box = model ? entry(from, along, model.min, model.max, SLACK * length(from)) : Infinity;
    if (model && box < best.hit) {
      const hit = Math.min(...model.parts.map((part) => partHit(from, along, part)));
      if (hit < best.hit || (hit === best.hit && box < best.box)) {
        best = {id: body.id, hit, box};
      }
    }
  }
  return best.id;
}
