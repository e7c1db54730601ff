// A ship: her hull, rig, guns, wheel and pump, and the holes that shot has made in her.

import {Group, InstancedMesh, MathUtils, Object3D, Vector3} from 'three';
import {DECK, HATCH, hullKit, sheer, sideAt} from './hull.js';
import {BRASS, DARK_OAK, GLOWING, IRON, Kit, OAK, PAINTED, once, sequence, solid} from './kit.js';
import {Rig, addMast} from './rig.js';

export const WHEEL = -4.2;
export const PUMP = -1.2;
const GUNS = [-2.6, -0.4, 1.8];
const MAX_HOLES = 16;
const LANTERN = [-5.85, 2.9, 0];

const battery = once(() => {
  const kit = new Kit();
  for (const x of GUNS) {
    kit.rod([x, 1.42, 1.05], [x, 1.44, 2.4], IRON, 0.15, 0.1).ball(0.15, IRON, [x, 1.42, 1.05])
      .ring(0.1, 0.035, IRON, [x, 1.44, 2.38]).box([0.46, 0.22, 0.75], DARK_OAK, [x, 1.26, 1.4]);
    [1.15, 1.65].forEach((z) => kit.rod([x - 0.3, 1.2, z], [x + 0.3, 1.2, z], OAK, 0.11));
  }
  return kit.geometry();
});

const wheel = once(() => {
  const kit = new Kit().ring(0.42, 0.04, OAK, [0, 0, 0], [0, Math.PI / 2, 0]).ball(0.09, BRASS);
  for (let spoke = 0; spoke < 4; spoke++) {
    const [y, z] = [Math.cos, Math.sin].map((part) => 0.58 * part(spoke * Math.PI / 4));
    kit.rod([0, y, z], [0, -y, -z], DARK_OAK, 0.028);
  }
  return kit.geometry();
});

const pumpHandle = once(() => new Kit().rod([0, 0, -0.6], [0, 0, 0.6], IRON, 0.035).geometry());

const lights = once(() => {
  const kit = new Kit().rod([LANTERN[0], 2.72, 0], [LANTERN[0], 3.08, 0], 0, 0.11, 0.15);
  [-0.8, 0, 0.8].forEach((z) => kit.box([0.06, 0.3, 0.36], 0, [-5.49, 0.82, z], [0, 0, 0.2]));
  return kit.geometry();
});

/** A black gap within a star of splintered wood, a metre across, that faces +z. */
const hole = once(() => {
  const random = sequence(9);
  const kit = new Kit();
  const rim = Array.from({length: 14}, (_, i) => (i % 2 ? 0.32 : 0.5) * (0.75 + 0.5 * random()));
  /** @type {(i: number, scale: number, z: number) => number[]} */
  const at = (i, scale, z) => [1.2 * scale * rim[i % 14] * Math.cos(i * Math.PI / 7),
    scale * rim[i % 14] * Math.sin(i * Math.PI / 7), z];
  rim.forEach((_, i) => kit.face([[0, 0, 0.04], at(i, 1, 0.04), at(i + 1, 1, 0.04)], 0xe3bd7d)
    .face([[0, 0, 0.06], at(i, 0.72, 0.06), at(i + 1, 0.72, 0.06)], 0x050302));
  return kit.geometry();
});

/** All that never moves on her. */
function fixedParts(/** @type {number} */ hue) {
  const kit = hullKit(hue);
  addMast(kit);
  for (const x of GUNS) {
    [-1, 1].forEach((side) =>
      kit.box([0.46, 0.34, 0.2], 0x120c08, [x, 1.42 + sheer(x), side * (sideAt(x, 1.4) - 0.07)]));
  }
  return kit.box([0.22, 1, 0.26], DARK_OAK, [WHEEL + 0.16, DECK + 0.5, 0])
    .rod([PUMP, DECK, 0], [PUMP, DECK + 0.7, 0], BRASS, 0.12)
    .rod([-5.6, 2, 0], [LANTERN[0], 2.72, 0], IRON, 0.035)
    .rod([LANTERN[0], 3.08, 0], [LANTERN[0], 3.28, 0], BRASS, 0.19, 0.02)
    .geometry();
}

/** @typedef {import('seaway-client/three').BodyVisual} BodyVisual */

/** @implements {BodyVisual} */
export class Ship {
  /**
   * @param {import('../game.js').Game} game
   * @param {import('seaway-client').Model} model
   */
  constructor(game, model) {
    this.game = game;
    this.batteries = [-1, 1].map((side) => {
      const guns = solid(battery());
      guns.scale.z = side;
      return guns;
    });
    this.wheel = solid(wheel());
    this.wheel.position.set(WHEEL, DECK + 0.95, 0);
    this.pump = solid(pumpHandle());
    this.pump.position.set(PUMP, DECK + 0.75, 0);
    this.holes =
      Object.assign(new InstancedMesh(hole(), PAINTED, MAX_HOLES), {frustumCulled: false});
    this.object = new Group()
      .add(...this.batteries, this.wheel, this.pump, this.holes, solid(lights(), GLOWING));
    // Her deck is closed, so the only inside that shows is the well under the fore hatch.
    this.interiors = model.interiors.map(({name}) => (name === 'fore' ? HATCH : null));
    /** @type {{hue: number, hull: import('three').Mesh, rig: Rig} | undefined} */
    this.painted = undefined;
    this.wind = new Vector3();
    this.placer = new Object3D();
  }

  /** Her captain's colour may arrive after she does. */
  paint(/** @type {number} */ hue) {
    if (this.painted?.hue !== hue) {
      this.strip();
      this.painted = {hue, hull: solid(fixedParts(hue)), rig: new Rig(hue)};
      this.object.add(this.painted.hull, this.painted.rig.group);
    }
    return this.painted;
  }

  strip() {
    if (this.painted) {
      const {hull, rig} = this.painted;
      this.object.remove(hull, rig.group);
      hull.geometry.dispose();
      rig.dispose();
    }
  }

  /** @param {import('seaway-client').BodyDetail['holes']} holes */
  showHoles(holes) {
    const {placer} = this;
    const outer = holes.filter(({to}) => to < 0).slice(0, MAX_HOLES);
    outer.forEach(({at: [x, y, z], area}, i) => {
      const side = Math.sign(z) || 1;
      const skin = (/** @type {number} */ dx, /** @type {number} */ dy) => sideAt(x + dx, y + dy);
      placer.position.set(x, y, side * skin(0, 0));
      placer.lookAt(x + skin(-0.5, 0) - skin(0.5, 0), y + skin(0, -0.5) - skin(0, 0.5),
        side * (skin(0, 0) + 1));
      placer.rotateZ(7 * x).scale.setScalar(Math.min(0.5 + 1.5 * Math.sqrt(area), 1.1));
      placer.updateMatrix();
      this.holes.setMatrixAt(i, placer.matrix);
    });
    this.holes.count = outer.length;
    this.holes.instanceMatrix.needsUpdate = true;
  }

  /** @param {import('seaway-client').Body} body */
  update(body) {
    const {game, wind} = this;
    const {sails, channels, controls, holes} = body.detail();
    wind.fromArray(game.wind).sub(new Vector3(...body.velocity))
      .applyQuaternion(this.object.quaternion.clone().invert());
    this.paint(game.hueOf(body)).rig.update({set: sails[0], trim: channels.trim, wind}, game.clock);
    this.wheel.rotation.x =
      MathUtils.damp(this.wheel.rotation.x, 2.5 * controls.rudder, 6, game.clock.step);
    this.pump.rotation.x = channels.pump % 2 ? 0.45 * Math.sin(9 * game.clock.seconds) : 0;
    // Guns recoil as they fire, and are run out again as they load.
    this.batteries.forEach((guns, i) => {
      const loaded = game.loaded(body, i ? 'starboard' : 'port');
      guns.position.z = -guns.scale.z * 0.55 * (1 - MathUtils.smoothstep(loaded, 0.6, 1));
    });
    this.showHoles(holes);
  }

  dispose() {
    this.strip();
    this.holes.dispose();
  }
}
