// The insides of hulls: the boxes that the sea is kept out of, and the floodwater in them.

import {
  BufferAttribute, BufferGeometry, DynamicDrawUsage, Matrix4, Mesh, MeshStandardMaterial, Vector3,
} from 'three';
import {poseOf} from './bodies.js';

/**
 * `toCube` takes a point, measured from the origin, to the cube from -1 to 1 if it is in the box.
 * @typedef {{center: Vector3, radius: number, toCube: Matrix4}} DryBox
 */

const MAX_BODIES = 32;
const MAX_CORNERS = MAX_BODIES * 16 * 12; // 16 interiors, each with a hexagon of 4 triangles
const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].map((i) =>
  new Vector3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
const EDGES = CORNERS.flatMap((_, i) => [1, 2, 4].filter((bit) => !(i & bit))
  .map((bit) => [i, i | bit]));

/**
 * The polygon in which a level plane cuts a box, anticlockwise from above.
 * @type {(fromCube: Matrix4, level: number) => Vector3[]}
 */
function surfaceIn(fromCube, level) {
  const corners = CORNERS.map((corner) => corner.clone().applyMatrix4(fromCube));
  const points = EDGES.map(([a, b]) => [corners[a], corners[b]])
    .filter(([a, b]) => a.y < level !== b.y < level)
    .map(([a, b]) => a.clone().lerp(b, (level - a.y) / (b.y - a.y)));
  const middle = points.reduce((sum, point) => sum.add(point), new Vector3())
    .divideScalar(points.length);
  const bearing = (/** @type {Vector3} */ {x, z}) => Math.atan2(x - middle.x, z - middle.z);
  return points.sort((a, b) => bearing(a) - bearing(b));
}

export class Interiors {
  /** @param {import('./frame.js').Frame} frame */
  constructor(frame) {
    this.frame = frame;
    /** @type {DryBox[]} nearest first */
    this.dry = [];
    this.corners = new BufferAttribute(new Float32Array(3 * MAX_CORNERS), 3)
      .setUsage(DynamicDrawUsage);
    const up = new Float32Array(3 * MAX_CORNERS).map((_, i) => Number(i % 3 === 1));
    this.floodwater = new Mesh(
      new BufferGeometry().setAttribute('position', this.corners)
        .setAttribute('normal', new BufferAttribute(up, 3)),
      new MeshStandardMaterial({color: 0x17606b, roughness: 0.15, transparent: true,
        opacity: 0.85}));
    Object.assign(this.floodwater, {frustumCulled: false, receiveShadow: true, visible: false});
  }

  /** @param {import('./bodies.js').Hollow[]} hollows */
  update(hollows) {
    const {corners, floodwater, frame: {eye, origin}} = this;
    /** @param {import('./bodies.js').Hollow} hollow */
    const distance = ({body: {position: [x, y, z]}}) => Math.hypot(x - eye.x, y - eye.y, z - eye.z);
    const nearest = hollows.sort((a, b) => distance(a) - distance(b)).slice(0, MAX_BODIES);
    let count = 0;
    this.dry.length = 0;
    for (const {body, boxes} of nearest) {
      const pose = poseOf(body, new Matrix4());
      const {interiors, state} = body.detail();
      boxes.forEach((box, i) => {
        if (!box) {
          return;
        }
        const min = new Vector3().fromArray(box.min);
        const half = new Vector3().fromArray(box.max).sub(min).divideScalar(2);
        const middle = min.add(half);
        const fromCube = new Matrix4().makeScale(half.x, half.y, half.z).setPosition(middle)
          .premultiply(pose);
        const center = new Vector3().setFromMatrixPosition(fromCube);
        fromCube.setPosition(center.clone().sub(origin));
        this.dry.push({center, radius: half.length(), toCube: fromCube.clone().invert()});

        // The level is that in the body's state, from which the drawn pose differs a little.
        const level = interiors[i]?.level + body.position[1] - state.position[1];
        const polygon = Number.isNaN(level) ? [] : surfaceIn(fromCube, level);
        for (let last = 2; last < polygon.length; last++) {
          [0, last - 1, last].forEach((k) => polygon[k].toArray(corners.array, 3 * count++));
        }
      });
    }
    floodwater.position.copy(origin);
    floodwater.geometry.setDrawRange(0, count);
    floodwater.visible = count > 0;
    if (count > 0) {
      corners.addUpdateRange(0, 3 * count);
      corners.needsUpdate = true;
    }
  }

  dispose() {
    this.floodwater.geometry.dispose();
    this.floodwater.material.dispose();
  }
}
