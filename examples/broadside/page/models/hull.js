// A ship's planking and deck, lofted around the hull that the world file gives her.

import {Color, MathUtils} from 'three';
import {BRASS, DARK_OAK, IRON, Kit, OAK, colorOfHue, sequence} from './kit.js';

export const DECK = 1.1;
export const HATCH = {min: [2.3, -0.1, -0.6], max: [3.7, DECK, 0.6]};

const [STERN, BOW] = [-5.55, 6.6];
const STATIONS =
  [STERN, -5, -4.4, -3.7, -3, -2, -1, 0, 1.1, 2.3, 3, 3.7, 4.3, 4.9, 5.4, 5.9, 6.3, BOW];
const GANGWAY = -2; // the station at which the gap in the rail starts
const PLANK = 0.3;

/** Half her breadth on deck. */
function breadth(/** @type {number} */ x) {
  return x < -2 ? 2.05 - 0.52 * ((x + 2) / (STERN + 2)) ** 2 :
    2.05 * (1 - Math.max((x - 1.4) / (BOW - 1.4), 0) ** 2.3);
}

/** How far her side is from the centreline. */
export function sideAt(/** @type {number} */ x, /** @type {number} */ y) {
  const depth = MathUtils.clamp((0.8 - y) / 1.75, 0, 1);
  const fullness = 3.2 - 1.8 * MathUtils.smoothstep(Math.abs(x + 0.4), 2.5, 6);
  return breadth(x) * (1 - depth ** fullness) ** 0.6;
}

/** How much the rail rises towards her ends. */
export const sheer = (/** @type {number} */ x) =>
  (x < 0 ? 0.75 : 0.5) * MathUtils.smoothstep(Math.abs(x), 1.5, 7.5);

/**
 * A point of the planking. The stem and the stern rake outwards.
 * @type {(x: number, y: number, side: number, inset?: number) => number[]}
 */
function skin(x, y, side, inset = 0) {
  const rake = (y - DECK) * (x > 0 ? 0.6 * MathUtils.smoothstep(x, 3, BOW) :
    -0.22 * MathUtils.smoothstep(-x, 4, -STERN));
  const lift = sheer(x) * (y > DECK + 0.1 ? 1 : 0.3 * MathUtils.smoothstep(y, -0.2, DECK));
  return [x + rake, y + lift, side * Math.max(sideAt(x, y) - inset, 0)];
}

/** @type {(kit: Kit, hue: number) => void} */
function planking(kit, hue) {
  const random = sequence(77);
  const livery = colorOfHue(hue, 0.36);
  /** @type {[number, import('./kit.js').Paint][]} the top of each strake, from the keel up */
  const strakes = [[-0.95, 0], [-0.7, 0x6e2a1e], [-0.35, 0x6e2a1e], [0.02, 0x6e2a1e],
    [0.14, 0xe6dcc3], [0.34, DARK_OAK], [0.54, OAK], [0.74, 0x7a4c25], [0.92, OAK], [DECK, IRON],
    [1.17, BRASS], [1.52, livery], [1.62, BRASS]];
  strakes.slice(1).forEach(([top, paint], row) => {
    const [bottom] = strakes[row];
    STATIONS.slice(1).forEach((fore, i) => {
      const aft = STATIONS[i];
      const weathered = new Color(paint).multiplyScalar(0.9 + 0.2 * random());
      for (const side of top > DECK && aft === GANGWAY ? [] : [-1, 1]) {
        kit.face([skin(aft, bottom, side), skin(fore, bottom, side), skin(fore, top, side),
          skin(aft, top, side)], weathered);
      }
    });
    kit.face([skin(STERN, bottom, -1), skin(STERN, bottom, 1), skin(STERN, top, 1),
      skin(STERN, top, -1)], paint);
  });
}

/** @param {Kit} kit */
function rails(kit) {
  const foot = (/** @type {number} */ x, /** @type {number} */ side) =>
    [x, DECK, side * Math.max(breadth(x) - 0.14, 0)];
  for (const side of [-1, 1]) {
    STATIONS.forEach((aft, i) => {
      const fore = STATIONS[i + 1];
      kit.rod(foot(aft, side), skin(aft, 1.62, side, 0.14), DARK_OAK, 0.055);
      if (fore !== undefined && aft !== GANGWAY) {
        kit.face([foot(aft, side), foot(fore, side), skin(fore, 1.62, side, 0.14),
          skin(aft, 1.62, side, 0.14)], 0x8f3524);
        kit.rod(skin(aft, 1.64, side, 0.06), skin(fore, 1.64, side, 0.06), DARK_OAK, 0.095);
      }
    });
    for (let y = -0.2; y < DECK; y += 0.3) {
      kit.box([0.8, 0.06, 0.14], 0xc49a5e, [GANGWAY + 0.5, y, side * (sideAt(GANGWAY, y) + 0.04)]);
    }
  }
  kit.rod(skin(STERN, 1.64, -1), skin(STERN, 1.64, 1), DARK_OAK, 0.1);
}

/** @param {Kit} kit */
function deck(kit) {
  const random = sequence(5);
  for (let z = -7 * PLANK; z < 2.05; z += PLANK) {
    const plank = new Color(0xc9a068).multiplyScalar(0.8 + 0.3 * random());
    STATIONS.slice(1).forEach((fore, i) => {
      const aft = STATIONS[i];
      /** @type {(x: number, across: number) => number[]} */
      const at = (x, across) => [x, DECK, MathUtils.clamp(across, -breadth(x), breadth(x))];
      /** @type {(from: number, to: number, paint: import('./kit.js').Paint) => Kit} */
      const strip = (from, to, paint) =>
        kit.face([at(aft, from), at(aft, to), at(fore, to), at(fore, from)], paint);
      if (aft < HATCH.min[0] || fore > HATCH.max[0] || Math.abs(z + PLANK / 2) > HATCH.max[2]) {
        strip(z, z + PLANK - 0.02, plank);
        strip(z + PLANK - 0.02, z + PLANK, DARK_OAK);
      }
    });
  }
}

/** A grating over a well, through which the water in her can be seen. */
function hatch(/** @type {Kit} */ kit) {
  const {min: [aft, floor, port], max: [fore, , starboard]} = HATCH;
  const corners = [[aft, port], [fore, port], [fore, starboard], [aft, starboard]];
  kit.face(corners.map(([x, z]) => [x, floor, z]), DARK_OAK);
  corners.forEach(([x, z], i) => {
    const [nextX, nextZ] = corners[(i + 1) % 4];
    kit.face([[x, floor, z], [nextX, floor, nextZ], [nextX, DECK, nextZ], [x, DECK, z]], DARK_OAK)
      .rod([x, DECK, z], [nextX, DECK, nextZ], DARK_OAK, 0.07);
  });
  for (let i = 1; i < 5; i++) {
    const [x, z] = [MathUtils.lerp(aft, fore, i / 5), MathUtils.lerp(port, starboard, i / 5)];
    kit.rod([x, DECK, port], [x, DECK, starboard], OAK, 0.03)
      .rod([aft, DECK, z], [fore, DECK, z], OAK, 0.03);
  }
}

/** @param {number} hue of her captain */
export function hullKit(hue) {
  const kit = new Kit();
  planking(kit, hue);
  rails(kit);
  deck(kit);
  hatch(kit);
  return kit.rod(skin(BOW, -0.95, 0), skin(BOW, 1.8, 0), DARK_OAK, 0.1)
    .box([0.6, 2, 0.12], DARK_OAK, [STERN - 0.1, 0, 0], [0, 0, 0.2]);
}
