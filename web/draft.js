// How deep a body lies, measured on the shapes that it is drawn with.

import {dot, inverse, rotate} from './math.js';

/** @typedef {import('./math.js').Vector} Vector */

/**
 * How far a part reaches from its centre along a unit direction in its own frame.
 * @type {(part: import('./packets.js').Part, direction: Vector) => number}
 */
function reach({kind, size, corners}, [x, y, z]) {
  switch (kind) {
    case 'box':
      return dot(size, [x, y, z].map(Math.abs));
    case 'sphere':
      return size[0];
    case 'capsule':
      return size[0] + size[1] * Math.abs(y);
    case 'cylinder':
      return size[0] * Math.hypot(x, z) + size[1] * Math.abs(y);
    default: {
      let most = -Infinity;
      for (let i = 0; i < corners.length; i += 3) {
        most = Math.max(most, x * corners[i] + y * corners[i + 1] + z * corners[i + 2]);
      }
      return most;
    }
  }
}

/**
 * From the waterline down to the body's lowest point.
 * @param {import('./packets.js').Body} body
 * @param {import('./packets.js').Model} model
 * @param {number} waterline
 */
export function draftOf({position, rotation}, model, waterline) {
  const down = rotate(inverse(rotation), [0, -1, 0]);
  const depths = model.parts.map(
    (part) => dot(part.at, down) + reach(part, rotate(inverse(part.rotation), down)));
  return waterline - position[1] + Math.max(...depths);
}
