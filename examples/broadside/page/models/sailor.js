// A captain, who walks, climbs and swims.

import {Group, MathUtils, Vector3} from 'three';
import {BRASS, CANVAS, DARK_OAK, IRON, Kit, colorOfHue, once, solid} from './kit.js';

const SKIN = 0xdda077;

const leg = once(() => new Kit().rod([0, 0, 0], [0, -0.4, 0], CANVAS, 0.1, 0.085)
  .rod([0, -0.38, 0], [0, -0.7, 0], IRON, 0.1, 0.075).box([0.26, 0.1, 0.14], IRON, [0.05, -0.7, 0])
  .geometry());

const arm = (/** @type {import('three').Color} */ coat) => new Kit().ball(0.09, BRASS)
  .rod([0, 0, 0], [0, -0.46, 0], coat, 0.075).ball(0.07, SKIN, [0, -0.52, 0]).geometry();

function trunk(/** @type {import('three').Color} */ coat) {
  const kit = new Kit().rod([0, -0.28, 0], [0, 0.05, 0], coat, 0.27, 0.19)
    .rod([0, 0.05, 0], [0, 0.46, 0], coat, 0.19, 0.22).rod([0, 0, 0], [0, 0.08, 0], DARK_OAK, 0.205)
    .box([0.06, 0.34, 0.12], CANVAS, [0.19, 0.28, 0]).ball(0.16, SKIN, [0, 0.61, 0])
    .ball(0.12, DARK_OAK, [0.07, 0.53, 0]).ball(0.035, SKIN, [0.17, 0.62, 0])
    .ball(0.155, IRON, [0, 0.73, 0]);
  const brim = [0, 1, 2].map((i) =>
    [0.33 * Math.cos(2.094 * i), 0.75, 0.33 * Math.sin(2.094 * i)]);
  brim.forEach((corner, i) => kit.rod(corner, brim[(i + 1) % 3], IRON, 0.05));
  return kit.face(brim, IRON).geometry();
}

/** @typedef {import('seaway-client/three').BodyVisual} BodyVisual */

/** @implements {BodyVisual} */
export class Sailor {
  /** @param {import('../game.js').Game} game */
  constructor(game) {
    this.game = game;
    this.hue = NaN;
    this.trunk = solid(leg());
    this.legs = [-1, 1].map((side) => solid(leg()).translateY(-0.1).translateZ(0.11 * side));
    this.arms = [-1, 1].map((side) => solid(leg()).translateY(0.4).translateZ(0.28 * side));
    this.figure = new Group().add(this.trunk, ...this.legs, ...this.arms);
    this.object = new Group().add(this.figure);
    this.phase = 0;
    this.stride = 0;
  }

  /** @param {number} hue */
  dress(hue) {
    this.dispose();
    this.hue = hue;
    this.trunk.geometry = trunk(colorOfHue(hue));
    this.arms[0].geometry = this.arms[1].geometry = arm(colorOfHue(hue));
  }

  /** @param {import('seaway-client').Body} body */
  update(body) {
    const {game, figure} = this;
    const {step} = game.clock;
    if (game.hueOf(body) !== this.hue) {
      this.dress(game.hueOf(body));
    }
    const {controls, mode, footing} = body.detail();
    const swims = mode === 'swimming' && footing === 'none';
    const climbs = footing === 'ladder' || footing === 'ledge';
    const pace = Math.min(new Vector3(controls.moveX, controls.moveY, controls.moveZ).length(), 1);
    this.stride = MathUtils.damp(this.stride, swims ? 0.4 + 0.6 * pace : pace, 10, step);
    this.phase += step * (swims ? 5 : 9 + 4 * controls.throttle);
    figure.rotation.z = MathUtils.damp(figure.rotation.z, swims ? -1.1 * pace : 0, 5, step);
    [-1, 1].forEach((side, i) => {
      const swing = side * this.stride * Math.sin(this.phase);
      this.legs[i].rotation.z = 0.7 * swing;
      this.arms[i].rotation.z = (swims || climbs ? 2.3 : 0.5 * (1 - this.stride)) - 0.7 * swing;
    });
  }

  dispose() {
    if (!Number.isNaN(this.hue)) {
      [this.trunk, this.arms[0]].forEach(({geometry}) => geometry.dispose());
    }
  }
}
