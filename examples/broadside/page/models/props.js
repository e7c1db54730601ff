// Loot, shot and seamarks.

import {CylinderGeometry, Group, LatheGeometry, Vector2} from 'three';
import {BRASS, DARK_OAK, GLOWING, IRON, Kit, OAK, once, solid} from './kit.js';

const [RED, WHITE, FLAT] = [0xc2352b, 0xf2eee2, [Math.PI / 2, 0, 0]];

const ball = once(() => new Kit().ball(0.2, IRON).geometry());

const barrel = once(() => {
  const girth = (/** @type {number} */ y) => 0.57 - 0.28 * y * y;
  const staves = [-0.65, -0.35, 0, 0.35, 0.65].map((y) => new Vector2(girth(y), y));
  const kit = new Kit().add(new LatheGeometry(staves, 12), 0xb0763a)
    .rod([0, -0.62, 0], [0, 0.62, 0], OAK, 0.45);
  [-0.56, -0.24, 0.24, 0.56].forEach((y) => kit.ring(girth(y), 0.035, IRON, [0, y, 0], FLAT));
  return kit.geometry();
});

const crate = once(() => {
  const kit = new Kit().box([1.32, 0.92, 1.32], 0xd2a45f)
    .box([1.8, 0.98, 0.16], OAK, [0, 0, 0], [0, Math.PI / 4, 0]);
  for (const [a, b] of [[-1, -1], [-1, 1], [1, -1], [1, 1]]) {
    kit.box([0.16, 1, 0.16], OAK, [0.63 * a, 0, 0.63 * b])
      .box([1.4, 0.16, 0.16], OAK, [0, 0.43 * a, 0.62 * b])
      .box([0.16, 0.16, 1.4], OAK, [0.62 * a, 0.43 * b, 0]);
  }
  return kit.geometry();
});

const chest = once(() => {
  /** @type {(length: number, more: number, x: number, paint: number) => Kit} */
  const slice = (length, more, x, paint) => kit.box([length, 0.65 + more, 1.06 + more], paint,
    [x, -0.17, 0]).add(new CylinderGeometry(0.53 + more / 2, 0.53 + more / 2, length, 12)
    .scale(0.75, 1, 1), paint, [x, 0.15, 0], [0, 0, Math.PI / 2]);
  const kit = new Kit();
  slice(1.56, 0, 0, 0x7c2418);
  [-0.73, 0, 0.73].forEach((x) => slice(0.16, 0.06, x, BRASS));
  return kit.box([1.6, 0.08, 1.12], BRASS, [0, 0.15, 0]).geometry();
});

const buoy = once(() => new Kit().rod([0, -1.5, 0], [0, -0.1, 0], RED, 0.4, 0.6)
  .rod([0, -0.1, 0], [0, 0.5, 0], WHITE, 0.45, 0.3).rod([0, 0.5, 0], [0, 1.2, 0], RED, 0.3, 0.12)
  .rod([0, 1.5, 0], [0, 1.7, 0], IRON, 0.2, 0.02).geometry());

const lighthouse = once(() => {
  const kit = new Kit().rod([0, -12, 0], [0, -6.5, 0], 0x8d887c, 3.1, 2.6);
  for (let band = 0; band < 5; band++) {
    kit.rod([0, -6.5 + 2.4 * band, 0], [0, -4.1 + 2.4 * band, 0], band % 2 ? RED : WHITE,
      2.3 - 0.15 * band, 2.15 - 0.15 * band)
      .box([0.5, 0.8, 4.5 - 0.3 * band], IRON, [0, -5.3 + 2.4 * band, 0], [0, 1.3 * band, 0]);
  }
  for (let post = 0; post < 8; post++) {
    const [x, z] = [Math.cos(post * Math.PI / 4), Math.sin(post * Math.PI / 4)];
    kit.rod([1.15 * x, 5.9, 1.15 * z], [1.15 * x, 7.8, 1.15 * z], IRON, 0.07)
      .rod([2.1 * x, 5.9, 2.1 * z], [2.1 * x, 6.7, 2.1 * z], IRON, 0.05);
  }
  return kit.rod([0, 5.3, 0], [0, 5.9, 0], DARK_OAK, 1.6, 2.2)
    .ring(2.1, 0.06, IRON, [0, 6.7, 0], FLAT)
    .rod([0, 7.8, 0], [0, 9.2, 0], RED, 1.6, 0.05).geometry();
});

const lamp = once(() => new Kit().ball(1, 0).geometry());

/** @type {(geometry: import('three').BufferGeometry, y: number, radius: number) => Group} */
function lit(geometry, y, radius) {
  const light = solid(lamp(), GLOWING).translateY(y);
  light.scale.setScalar(radius);
  return new Group().add(solid(geometry), light);
}

/**
 * A buoy is static, and touches nothing, so the page floats it.
 * @type {(client: import('seaway-client').Client) => import('seaway-client/three').BodyVisual}
 */
function bobbingBuoy(client) {
  const object = lit(buoy(), 1.36, 0.17);
  return {object, update({position: [x, y, z]}) {
    const {height, normal} = client.sample(x, z);
    object.position.y = y + (height || 0);
    object.rotation.set(normal[2], 0, -normal[0]);
  }};
}

/** @param {import('seaway-client').Client} client */
export const propModels = (client) => ({
  ball: () => solid(ball()),
  barrel: () => solid(barrel()),
  crate: () => solid(crate()),
  chest: () => solid(chest()),
  buoy: () => bobbingBuoy(client),
  lighthouse: () => lit(lighthouse(), 6.9, 0.95),
});
