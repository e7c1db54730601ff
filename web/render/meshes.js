// Triangles for a model's parts. A vertex is position, normal, place on a box's face, distance
// behind a mast, and colour. A sail's cloth has its height above its tack in place of the face.

import {add, cross, dot, length, rotate, scale, sub, unit} from '../math.js';

/** @typedef {import('../math.js').Vector} Vector */
/** @typedef {import('../packets.js').Part} Part */

/**
 * `rim` is how near the point is to the edges of a box, from 0 to 1 along each axis.
 * @typedef {{position: Vector, normal: Vector, rim?: Vector}} Corner
 */

export const VERTEX_SIZES = [3, 3, 4, 3];

const SEGMENTS = 20;
const CREASE = Math.cos(35 * Math.PI / 180);

// Linear RGB. Content has no colours, so a model's name picks one that suits its shape.
const TIMBER = [[0.42, 0.22, 0.08], [0.33, 0.16, 0.06], [0.48, 0.3, 0.13]];
const SIGNAL = [[0.85, 0.13, 0.03], [0.9, 0.28, 0.02], [0.8, 0.05, 0.04]];
const DRUM = [[0.04, 0.2, 0.55], [0.6, 0.07, 0.04], [0.05, 0.33, 0.25]];
const PAINT = [[0.55, 0.05, 0.04], [0.03, 0.1, 0.3], [0.03, 0.26, 0.24], [0.75, 0.42, 0.04]];
const WHITE = [0.82, 0.8, 0.74];

/** @type {(size: Vector) => Corner[]} */
function box(size) {
  const square = [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]];
  return [0, 1, 2].flatMap((axis) => [1, -1].flatMap((side) => square.map(([u, v]) => {
    const turned = (/** @type {Vector} */ p) => p.map((_, i) => p[(i + 3 - axis) % 3]);
    return {
      position: turned([side, u * side, v]).map((x, i) => x * size[i]),
      normal: turned([side, 0, 0]),
      rim: turned([0, u * side, v]),
    };
  })));
}

/**
 * Turns a profile about y. Each of its points, from the bottom up, is radius, y, and the normal's
 * two parts.
 * @type {(profile: Vector[]) => Corner[]}
 */
function lathe(profile) {
  const corners = [];
  for (let ring = 0; ring + 1 < profile.length; ring++) {
    for (let segment = 0; segment < SEGMENTS; segment++) {
      for (const [up, round] of [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]) {
        const [radius, y, outward, upward] = profile[ring + up];
        const angle = 2 * Math.PI * (segment + round) / SEGMENTS;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        corners.push({
          position: [radius * cos, y, radius * sin],
          normal: [outward * cos, upward, outward * sin],
        });
      }
    }
  }
  return corners;
}

/** @type {(radius: number, half: number) => Corner[]} */
function capsule(radius, half) {
  const steps = [0, 1, 2, 3, 4, 5];
  return lathe([-1, 1].flatMap((end) => steps.map((step) => {
    const angle = Math.PI / 2 * (step / 5 + (end - 1) / 2);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return [radius * cos, radius * sin + end * half, cos, sin];
  })));
}

/** @type {(radius: number, half: number) => Corner[]} */
const cylinder = (radius, half) => lathe([
  [0, -half, 0, -1], [radius, -half, 0, -1], [radius, -half, 1, 0],
  [radius, half, 1, 0], [radius, half, 0, 1], [0, half, 0, 1],
]);

/**
 * Smooth across gentle edges and sharp across creases.
 * @type {(numbers: Vector) => Corner[]}
 */
function mesh(numbers) {
  const points =
    Array.from({length: numbers.length / 3}, (_, i) => numbers.slice(3 * i, 3 * i + 3));
  const faces = points.map((_, i) => {
    const [a, b, c] = points.slice(i - i % 3, i - i % 3 + 3);
    return cross(sub(b, a), sub(c, a));
  });
  /** @type {Map<string, Vector[]>} */
  const around = new Map();
  points.forEach((point, i) => around.set(`${point}`, [...around.get(`${point}`) || [], faces[i]]));
  return points.map((position, i) => ({
    position,
    normal: unit((around.get(`${position}`) || [])
      .filter((face) => dot(face, faces[i]) >= CREASE * length(face) * length(faces[i]))
      .reduce(add, [0, 0, 0])),
  }));
}

/** @type {(part: Part) => Corner[]} */
export function cornersOf({kind, size, corners}) {
  switch (kind) {
    case 'box':
      return box(size);
    case 'sphere':
      return capsule(size[0], 0);
    case 'capsule':
      return capsule(size[0], size[1]);
    case 'cylinder':
      return cylinder(size[0], size[1]);
    default:
      return mesh(corners);
  }
}

/** @type {(model: import('../packets.js').Model, part: Part, corner: Corner) => Vector} */
function colorOf(model, part, corner) {
  const seed = [...model.name].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 9973, 0);
  const from = (/** @type {Vector[]} */ palette) => palette[seed % palette.length];
  if (part !== model.parts[0]) {
    return part.kind === 'cylinder' || part.kind === 'capsule' ? from(TIMBER) : WHITE;
  }
  if (part.kind === 'sphere' || part.kind === 'capsule') {
    return from(SIGNAL);
  }
  if (part.kind === 'cylinder') {
    return part.size[1] > 3 * part.size[0] ? scale(from(TIMBER), 0.6) : from(DRUM);
  }
  const isDeck = rotate(part.rotation, corner.normal)[1] > 0.85;
  return isDeck || (part.kind === 'box' && model.parts.length === 1) ? from(TIMBER) : from(PAINT);
}

/** @type {(part: Part, color: (corner: Corner) => Vector) => number[]} */
const partVertices = (part, color) => cornersOf(part).flatMap((corner) => [
  ...add(rotate(part.rotation, corner.position), part.at),
  ...rotate(part.rotation, corner.normal),
  ...corner.rim || [0, 0, 0],
  0,
  ...color(corner),
]);

/**
 * A sail is only an area and a centre, so it is drawn as a triangle that has both, on a mast.
 * @type {(sail: import('../packets.js').Sail) => {mast: number[], cloth: number[]}}
 */
function sailVertices({at, area}) {
  const foot = Math.sqrt(area);
  const luff = 2 * foot;
  const tack = add(at, [foot / 3, -luff / 3, 0]);
  const top = tack[1] + 1.03 * luff;
  const mast = partVertices({
    kind: 'cylinder',
    at: [tack[0], top / 2, tack[2]],
    rotation: [0, 0, 0, 1],
    size: [0.008 * luff, Math.abs(top) / 2],
    corners: [],
  }, () => TIMBER[1]);
  const cloth = [[0, 0, -0.5], [0, luff, -0.2], [foot, 0, 0.5]].flatMap(([aft, up, lean]) =>
    [...tack, ...unit([-lean, 0.2, 1]), 0, up, 0, aft + 1e-3, ...WHITE]);
  return {mast, cloth};
}

/**
 * First all that is rigid, and then the cloth of each sail.
 * @param {import('../packets.js').Model} model
 */
export function modelMeshes(model) {
  const sails = model.sails.map(sailVertices);
  const rigid = [
    ...model.parts.flatMap((part) => partVertices(part, (corner) => colorOf(model, part, corner))),
    ...sails.flatMap(({mast}) => mast),
  ];
  return [rigid, ...sails.map(({cloth}) => cloth)];
}
