// Ropes, which sag by their slack and lie on the water or the ground that they reach.

import {CylinderGeometry, Group, Matrix4, MeshStandardMaterial, Quaternion, Vector3} from 'three';
import {Instances} from './instances.js';

const SEGMENTS = 14;
const AWASH = 1; // metres under the surface to which an end may dip while its rope still floats
const UP = new Vector3(0, 1, 0);
const [from, to, along, middle, size] = [0, 1, 2, 3, 4].map(() => new Vector3());
const [turn, matrix] = [new Quaternion(), new Matrix4()];

export class Ropes {
  /** @param {import('./frame.js').Frame} frame */
  constructor(frame) {
    this.frame = frame;
    this.group = new Group();
    this.material = new MeshStandardMaterial({color: 0xc9a873, roughness: 1});
    this.segments =
      new Instances(this.group, new CylinderGeometry(1, 1, 1, 5, 1, true), this.material);
    this.points = Array.from({length: SEGMENTS + 1}, () => new Vector3());
    this.columns = new Float64Array(2 * this.points.length);
    this.heights = new Float64Array(this.points.length);
  }

  /** @type {(rope: import('../index.js').Joint, radius: number) => void} */
  hang({ends, length}, radius) {
    const {points, columns, frame: {client}} = this;
    const span = from.fromArray(ends[0]).distanceTo(to.fromArray(ends[1]));
    // A parabola's sag, and half the slack where the ends meet.
    const slack = Math.max(length - span, 0);
    const sag = Math.sqrt(slack * (3 * span / 8 + slack / 4));
    points.forEach((point, i) => {
      const t = i / SEGMENTS;
      point.lerpVectors(from, to, t).y -= 4 * sag * t * (1 - t);
      columns.set([point.x, point.z], 2 * i);
    });
    const heights = client.heights(columns, undefined, this.heights);
    const floats = !(from.y < heights[0] - AWASH || to.y < heights[SEGMENTS] - AWASH);
    for (let i = 1; i < SEGMENTS; i++) {
      const point = points[i];
      const taut = from.y + (to.y - from.y) * i / SEGMENTS;
      const floor =
        floats && !Number.isNaN(heights[i]) ? heights[i] : client.ground(point.x, point.z);
      point.y = Math.max(point.y, Math.min(floor + radius, taut + sag));
    }
  }

  /** @param {number} radius */
  update(radius) {
    const {points, segments, frame: {client, origin}} = this;
    segments.begin(origin);
    for (const joint of client.joints()) {
      if (joint.kind !== 'rope') {
        continue;
      }
      this.hang(joint, radius);
      for (let i = 0; i < SEGMENTS; i++) {
        size.set(radius, along.subVectors(points[i + 1], points[i]).length() + radius / 2, radius);
        middle.lerpVectors(points[i], points[i + 1], 0.5);
        segments.add(matrix.compose(middle, turn.setFromUnitVectors(UP, along.normalize()), size));
      }
    }
  }

  dispose() {
    this.segments.dispose();
    this.material.dispose();
  }
}
