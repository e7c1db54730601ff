// Vectors, quaternions ([x, y, z, w]) and column-major matrices, as plain arrays.

/** @typedef {number[]} Vector */

/** @type {(x: number, low: number, high: number) => number} */
export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

/** @type {(a: Vector, b: Vector) => Vector} */
export const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

/** @type {(a: Vector, b: Vector) => Vector} */
export const sub = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

/** @type {(v: Vector, s: number) => Vector} */
export const scale = (v, s) => v.map((x) => x * s);

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** @type {(v: Vector) => number} */
export const length = (v) => Math.sqrt(dot(v, v));

/** @type {(v: Vector) => Vector} */
export const unit = (v) => scale(v, 1 / (length(v) || 1));

/** @type {(a: Vector, b: Vector, t: number) => Vector} */
export const lerp = (a, b, t) => a.map((x, i) => x + (b[i] - x) * t);

/** @type {(q: Vector) => Vector} */
export const inverse = (q) => [-q[0], -q[1], -q[2], q[3]];

/** @type {(a: Vector, b: Vector, t: number) => Vector} */
export const blendRotations = (a, b, t) => unit(lerp(a, dot(a, b) < 0 ? scale(b, -1) : b, t));

/** @type {(q: Vector, v: Vector) => Vector} */
export function rotate(q, v) {
  const twice = scale(cross(q, v), 2);
  return add(add(v, scale(twice, q[3])), cross(q, twice));
}

/**
 * Two unit vectors at right angles to a unit direction and to each other: right, then up.
 * @type {(forward: Vector) => Vector[]}
 */
export function sideways(forward) {
  const right = unit(cross(forward, Math.abs(forward[1]) < 0.9999 ? [0, 1, 0] : [1, 0, 0]));
  return [right, cross(right, forward)];
}

/**
 * The row of a matrix that measures along `axis` from `eye`, plus `offset`.
 * @type {(axis: Vector, eye: Vector, offset?: number) => Vector}
 */
export const measuring = (axis, eye, offset = 0) => [...axis, offset - dot(axis, eye)];

/** @type {(rows: Vector[]) => Vector} */
export const fromRows = (rows) => [0, 1, 2, 3].flatMap((column) => rows.map((row) => row[column]));

/**
 * How much of the way to its goal something eases in `seconds`, given its time constant.
 * @type {(seconds: number, constant: number) => number}
 */
export const easing = (seconds, constant) => 1 - Math.exp(-seconds / constant);
