// Palms along the beaches and woods on the hills. They are scenery, and the server has none.

import {Color, Group, IcosahedronGeometry, InstancedMesh, Object3D} from 'three';
import {Kit, PAINTED, sequence} from './kit.js';

/** @typedef {import('three').Matrix4} Matrix4 */

const TRIES = 22000;
const GROVE = 80; // metres across the trees that are drawn or culled together

function palm() {
  const kit = new Kit();
  const stem = (/** @type {number} */ t) => [1.5 * t * t, 6.5 * t - 0.4, 0];
  [0, 1, 2].forEach((i) =>
    kit.rod(stem(i / 3), stem((i + 1) / 3), 0x8b6b45, 0.22 - 0.03 * i, 0.19 - 0.03 * i));
  const [x, y] = stem(1);
  for (let frond = 0; frond < 9; frond++) {
    const [cos, sin] = [Math.cos(2.4 * frond), Math.sin(2.4 * frond)];
    /** @type {(t: number, side: number) => number[]} */
    const at = (t, side) => {
      const wide = 0.55 * side * Math.sin(Math.PI * (0.1 + 0.9 * t));
      return [x + 3.2 * t * cos - wide * sin, y + (1.2 + 0.2 * frond) * t - 2.9 * t * t -
        0.5 * Math.abs(wide), 3.2 * t * sin + wide * cos];
    };
    for (const [t, side] of [0, 1, 2].flatMap((i) => [[i / 3, -1], [i / 3, 1]])) {
      kit.face([at(t, 0), at(t, side), at(t + 1 / 3, side), at(t + 1 / 3, 0)],
        frond % 2 ? 0x4d8a2c : 0x3a7526);
    }
  }
  return kit.geometry();
}

const shrub = () => new Kit().add(new IcosahedronGeometry(1.7), 0x3b6d26, [0, 1.1, 0])
  .add(new IcosahedronGeometry(1.3), 0x4b7f2a, [1.4, 0.6, 0.4], [1, 0, 0])
  .add(new IcosahedronGeometry(1.2), 0x305e23, [-0.9, 0.5, -1], [0, 1, 1]).geometry();

/** @param {import('seaway-client').Client} client */
export function plantTrees(client) {
  const group = new Group();
  const terrain = client.terrain();
  if (!terrain) {
    return group;
  }
  const random = sequence(2024);
  const {min, max} = terrain;
  const [palms, shrubs] = [palm(), shrub()];
  /** @type {Map<string, {shape: import('three').BufferGeometry, places: Matrix4[]}>} */
  const groves = new Map();
  const tree = new Object3D();
  for (let i = 0; i < TRIES; i++) {
    const [x, z] = [0, 2].map((axis) => min[axis] + (max[axis] - min[axis]) * random());
    const y = client.ground(x, z);
    const slope = Math.hypot(client.ground(x + 1, z) - y, client.ground(x, z + 1) - y);
    const lush = Math.sin(x / 9 + 2 * Math.sin(z / 13)) * Math.sin(z / 11) + random();
    if (y > 1.4 && slope < 1.15 && lush > 0.55) {
      tree.position.set(x, y, z);
      tree.rotation.y = 2 * Math.PI * random();
      tree.scale.setScalar(0.7 + 0.6 * random());
      tree.updateMatrix();
      const shape = y < 3 + 5 * random() ? palms : shrubs;
      const key = `${shape.id} ${Math.floor(x / GROVE)} ${Math.floor(z / GROVE)}`;
      groves.set(key, {shape, places: [...groves.get(key)?.places ?? [], tree.matrix.clone()]});
    }
  }
  groves.forEach(({shape, places}) => {
    const mesh = new InstancedMesh(shape, PAINTED, places.length);
    places.forEach((place, i) => {
      mesh.setMatrixAt(i, place);
      mesh.setColorAt(i, new Color(0.7 + 0.6 * random(), 0.8 + 0.3 * random(), 0.8));
    });
    mesh.castShadow = true;
    group.add(mesh);
  });
  return group;
}
