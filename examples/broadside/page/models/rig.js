// A ship's spars and sails, which follow her trim and the wind.

import {Group, MathUtils} from 'three';
import {Cloth, clothMaterial} from './cloth.js';
import {BRASS, CANVAS, DARK_OAK, Kit, OAK, colorOfHue, once, painting, solid} from './kit.js';

const {lerp, damp} = MathUtils;
const MAST = 1;
const [BOOM, THROAT, YARD, TRUCK] = [3.15, 7.4, 10.3, 12];
const [BOOM_LENGTH, GAFF_LENGTH, PEAK] = [6.2, 3.9, 1.9];
const BOWSPRIT = [9.8, 2.9, 0];
const TAR = 0x2a2019;

const arch = (/** @type {number} */ t) => Math.sin(Math.PI * t);

/** Adds the mast, the bowsprit and the standing rigging. */
export function addMast(/** @type {Kit} */ kit) {
  kit.rod([MAST, 1, 0], [MAST, 8.2, 0], OAK, 0.17, 0.13)
    .rod([MAST, 8.2, 0], [MAST, TRUCK, 0], OAK, 0.11, 0.05)
    .rod([MAST, 7.75, 0], [MAST, 7.9, 0], DARK_OAK, 0.45, 0.55)
    .ball(0.1, BRASS, [MAST, TRUCK, 0])
    .rod([5.2, 1.5, 0], BOWSPRIT, OAK, 0.14, 0.06)
    .rod(BOWSPRIT, [MAST, 10.8, 0], TAR, 0.018)
    .rod(BOWSPRIT, [6, 0.2, 0], TAR, 0.018);
  for (const side of [-1, 1]) {
    /** @type {(x: number, up: number) => number[]} */
    const shroud = (x, up) => [lerp(x, MAST, up), lerp(1.65, 7.8, up), side * lerp(2.02, 0.3, up)];
    [0.1, 0.65, 1.2].forEach((x) =>
      kit.rod(shroud(x, 0), shroud(x, 1), TAR, 0.02).ball(0.07, DARK_OAK, shroud(x, 0.03)));
    for (let up = 0.1; up < 0.9; up += 0.065) {
      kit.rod(shroud(0.1, up), shroud(1.2, up), TAR, 0.012);
    }
  }
}

/** @type {(pen: CanvasRenderingContext2D) => void} */
function paintSeams(pen) {
  pen.fillStyle = '#5a431f22';
  for (let x = 0; x < 256; x += 256 / 9) {
    pen.fillRect(x, 0, 1.5, 256);
  }
  pen.strokeStyle = '#5a431f44';
  pen.lineWidth = 6;
  pen.strokeRect(0, 0, 256, 256);
}

/** @param {(pen: CanvasRenderingContext2D) => void} paint */
const sailcloth = (paint) => clothMaterial(painting(256, (pen) => {
  pen.fillStyle = `#${CANVAS.toString(16)}`;
  pen.fillRect(0, 0, 256, 256);
  paint(pen);
  paintSeams(pen);
}));

const plainCloth = once(() => sailcloth(() => {}));
const spar = (/** @type {number[]} */ from, /** @type {number[]} */ to) =>
  once(() => new Kit().rod(from, to, DARK_OAK, 0.075).geometry());
const boomSpar = spar([0, 0, 0], [-BOOM_LENGTH - 0.2, 0, 0]);
const gaffSpar = spar([0, 0, 0], [-Math.hypot(GAFF_LENGTH, PEAK) - 0.2, 0, 0]);
const yardSpar = spar([0.2, 0, -2.5], [0.2, 0, 2.5]);

export class Rig {
  /** @param {number} hue of her captain */
  constructor(hue) {
    const color = colorOfHue(hue).getStyle();
    /** @type {(...boxes: number[][]) => import('three').MeshLambertMaterial} */
    const marked = (...boxes) => sailcloth((pen) => {
      pen.fillStyle = color;
      boxes.forEach(([x, y, width, height]) => pen.fillRect(x, y, width, height));
    });
    this.materials = [
      marked([0, 176, 256, 26], [0, 210, 256, 8]),
      marked(...[0, 2, 4, 6].map((stripe) => [stripe * 256 / 7, 0, 256 / 7, 256])),
      marked([0, 0, 256, 256]),
    ];
    this.cloths = [...this.materials, plainCloth()].map((material) => new Cloth(material));
    const [main, topsail, pennant, jib] = this.cloths.map(({mesh}) => mesh);
    this.gaff = solid(gaffSpar());
    this.boom = new Group().add(solid(boomSpar()), this.gaff, main);
    this.boom.position.set(MAST, BOOM, 0);
    this.yard = new Group().add(solid(yardSpar()), topsail);
    this.yard.position.set(MAST, YARD, 0);
    pennant.position.set(MAST, TRUCK - 0.45, 0);
    this.group = new Group().add(this.boom, this.yard, pennant, jib);
    /** From -1 with the sails to port, to 1 with them to starboard. */
    this.lee = 0;
  }

  /**
   * @param {{set: number, trim: number, wind: import('three').Vector3}} state in the ship's frame
   * @param {import('../clock.js').Clock} clock
   */
  update({set, trim, wind}, {seconds, step}) {
    const [main, topsail, pennant, jib] = this.cloths;
    const lee = this.lee = damp(this.lee, Math.sign(wind.z), 3, step);
    const swing = MathUtils.degToRad(10 + 75 * trim) * lee * lerp(0.15, 1, set);
    const luffing = 1 - MathUtils.smoothstep(wind.x / (wind.length() || 1), -0.95, -0.7);
    /** @type {(u: number, v: number) => number} */
    const flutter = (u, v) => (0.025 + 0.14 * luffing) * Math.sin(9 * u + 4 * v - 9 * seconds);
    const belly = lee * (1 - 0.8 * luffing) * set;

    const hoist = lerp(0.06, 1, set);
    const peakAngle = Math.atan2(PEAK, GAFF_LENGTH) * hoist;
    const gaffLength = Math.hypot(GAFF_LENGTH, PEAK);
    this.boom.rotation.y = swing;
    this.gaff.position.y = (THROAT - BOOM) * hoist;
    this.gaff.rotation.z = -peakAngle;
    main.shape((u, v) => [
      -0.15 - u * lerp(BOOM_LENGTH, gaffLength * Math.cos(peakAngle), v),
      v * (this.gaff.position.y + u * gaffLength * Math.sin(peakAngle)),
      arch(v) * (0.85 * belly * arch(0.8 * u) + u * flutter(u, v)) + 0.2 * belly * arch(u),
    ]);

    this.yard.rotation.y = -0.6 * lee * (1 - trim);
    topsail.shape((u, v) => [
      0.28 + set *
        (0.75 * arch(0.75 * (1 - v)) * (0.45 + 0.55 * arch(u)) + (1 - v) * flutter(u, v)),
      -(1 - v) * lerp(0.3, 2.9 - 0.45 * arch(u), set),
      (2 * u - 1) * (2.3 + 0.6 * set * (1 - v)),
    ]);

    jib.shape((u, v) => {
      const out = u * (1 - v) * lerp(0.04, 1, set);
      return [
        lerp(9.4, 2.4, v) - 5 * out,
        lerp(3.25, 9.5, v) - 0.2 * out,
        lee * 1.3 * out + (1 - v) * (0.9 * belly * arch(0.85 * u) + set * u * flutter(u, v)) *
          (0.5 + 1.5 * v),
      ];
    });

    pennant.mesh.rotation.y = Math.atan2(-wind.z, wind.x);
    pennant.shape((u, v) => [2.4 * u, (v - 0.5) * lerp(0.65, 0.08, u) - 0.15 * u * u,
      0.25 * u * Math.sin(8 * u - 11 * seconds)]);
  }

  dispose() {
    this.cloths.forEach(({mesh}) => mesh.geometry.dispose());
    this.materials.forEach((material) =>
      [material.map, material].forEach((each) => each?.dispose()));
  }
}
