// What gunfire, hits, splashes and ships under way look and sound like.

import {Quaternion, Vector3} from 'three';
import {PUMP} from '../models/ship.js';
import {Particles} from './particles.js';

/** @typedef {import('seaway-client').Body} Body */

/** @type {Record<string, import('./particles.js').Kind>} */
const {FLASH, SMOKE, SOOT, TRAIL, SPLINTER, MIST, DROP} = {
  FLASH: {color: [14, 5, 0.9, 1], size: [0.7, 2], life: 0.28,
    drag: 7, fall: 0, scatter: 3, softness: 1},
  SMOKE: {color: [1.1, 1.1, 1.15, 0.5], size: [0.8, 4.6], life: 3,
    drag: 2.6, fall: -1.2, scatter: 3, softness: 1},
  SOOT: {color: [0.07, 0.065, 0.06, 0.45], size: [0.6, 3.6], life: 3.5,
    drag: 1, fall: -2, scatter: 1, softness: 1},
  TRAIL: {color: [1.3, 1.3, 1.3, 0.3], size: [0.35, 0.9], life: 0.7,
    drag: 3, fall: 0, scatter: 0.3, softness: 1},
  SPLINTER: {color: [0.6, 0.33, 0.12, 1], size: [0.26, 0.2], life: 1.5,
    drag: 0.4, fall: 9.8, scatter: 9, softness: 0},
  MIST: {color: [1.5, 1.7, 1.8, 0.5], size: [0.5, 1.7], life: 1.2,
    drag: 0.8, fall: 8, scatter: 1.3, softness: 1},
  DROP: {color: [1.6, 1.8, 1.9, 0.9], size: [0.14, 0.1], life: 1.1,
    drag: 0.4, fall: 9.8, scatter: 2.2, softness: 0.3},
};
const NEAR = 150; // metres within which ships throw spray

/** @type {(body: Body, local: readonly number[]) => Vector3} */
const turned = (body, local) =>
  new Vector3().fromArray(local).applyQuaternion(new Quaternion(...body.rotation));

/** @type {(body: Body, local: readonly number[]) => Vector3} */
const placed = (body, local) => turned(body, local).add(new Vector3(...body.position));

export class Battle {
  /**
   * @param {import('../stage.js').Stage} stage
   * @param {import('../camera.js').ChaseCamera} camera
   * @param {import('./sound.js').Sound} sound
   */
  constructor({game, scene, view}, camera, sound) {
    this.game = game;
    this.view = view;
    this.camera = camera;
    this.sound = sound;
    this.particles = new Particles(game);
    scene.add(this.particles.mesh);
    /** @type {{tick: number, show: () => void}[]} messages come before their tick is drawn */
    this.waiting = [];
    /** @type {(show: (fields: any) => void) => (fields: any, tick: number) => void} */
    const onTime = (show) => (fields, tick) =>
      !document.hidden && this.waiting.push({tick, show: () => show(fields)});
    game.onMessage('shot', onTime((shot) => this.fire(shot)));
    game.onMessage('hit', onTime((hit) => this.strike(hit)));
    game.client.on('splash', (splash) => !document.hidden && this.splash(splash));
    game.client.on('state', () => (this.waiting = []));
  }

  /** @param {{ship: number, local_at: number[]}} shot */
  fire({ship: id, local_at: muzzle}) {
    const ship = this.game.client.body(id);
    if (ship) {
      const [at, out] = [placed(ship, muzzle), turned(ship, [0, 1.5, 18 * Math.sign(muzzle[2])])];
      this.particles.emit(SMOKE, 12, at, out);
      this.particles.emit(FLASH, 6, at, out);
      this.sound.play('gun', at);
      this.camera.shake(ship === this.game.ship ? 0.08 : 0);
    }
  }

  /** @param {{ship: number, at: number[], local_at: number[]}} hit */
  strike({ship: id, at: where, local_at: local}) {
    const ship = this.game.client.body(id);
    const at = ship ? placed(ship, local) : new Vector3().fromArray(where);
    this.particles.emit(SOOT, 3, at);
    this.particles.emit(SPLINTER, 26, at, new Vector3(0, 6, 0));
    this.particles.emit(FLASH, 2, at);
    this.sound.play('hit', at);
    this.camera.shake(ship === this.game.ship ? 0.3 : 0);
  }

  /** @param {import('seaway-client').SurfaceEvent} splash */
  splash({body, position, speed}) {
    const shot = this.game.client.body(body)?.model === 'ball' || speed > 15;
    if (shot || speed > 3) {
      const at = new Vector3(...position);
      const up = new Vector3(0, shot ? 9 : 3, 0);
      this.particles.emit(MIST, shot ? 14 : 4, at, up);
      this.particles.emit(DROP, shot ? 24 : 10, at, up);
      this.view.addFoam(at.x, at.z, 1.5, 6);
      this.sound.play('splash', at);
    }
  }

  /** @type {(at: Vector3, speed: number) => void} */
  leaveFoam({x, z}, speed) {
    if (Math.random() < 2 * speed * this.game.clock.step) {
      this.view.addFoam(x, z, 0.9, 0.8 * speed);
    }
  }

  /** Her bow wave, her pump, and the smoke of her damage. */
  attend(/** @type {Body} */ ship) {
    const {particles, game: {client, clock: {step}}} = this;
    const velocity = new Vector3(...ship.velocity);
    const speed = Math.hypot(velocity.x, velocity.z);
    for (const side of [-1, 1]) {
      const bow = placed(ship, [4.9, 0, 0.8 * side]);
      const sunk = (client.height(bow.x, bow.z) || 0) - bow.y;
      if (speed > 2 && sunk > -0.4 && sunk < 1.5) {
        const force = (speed - 2) * (0.5 + sunk);
        const thrown = turned(ship, [0, 1.5 + 0.4 * force, 2.4 * side]).add(velocity);
        bow.y += sunk;
        particles.emit(DROP, 14 * force * step, bow, thrown);
        particles.emit(MIST, 2.5 * force * step, bow, thrown);
        this.leaveFoam(placed(ship, [5.2, 0, 1.1 * side]), speed);
      }
    }
    if (ship.values.sinking) {
      const boil = placed(ship, [10 * Math.random() - 5, 0, 3 * Math.random() - 1.5]);
      particles.emit(MIST, 14 * step, boil.setY(client.height(boil.x, boil.z) || 0),
        new Vector3(0, 4, 0));
      this.view.addFoam(boil.x, boil.z, 1.5, 4);
    } else if (Number(ship.values.flood) > 0.02 && ship.detail().channels.pump % 2) {
      particles.emit(DROP, 90 * step, placed(ship, [PUMP, 1.2, 2]),
        turned(ship, [0, 1, 4]).add(velocity));
    }
    if (Number(ship.values.leaks) > 2 && ship.submerged < 0.9) {
      particles.emit(SOOT, Number(ship.values.leaks) * step, placed(ship, [3, 1.3, 0]));
    }
  }

  update() {
    const {client, joined, clock} = this.game;
    const due = this.waiting.filter(({tick}) => tick <= client.renderTick);
    this.waiting = this.waiting.filter((each) => !due.includes(each));
    due.forEach(({show}) => show());
    for (const body of joined ? client.bodies() : []) {
      const at = new Vector3(...body.position);
      if (body.model === 'ship' && at.distanceTo(this.camera.target) < NEAR) {
        this.attend(body);
      } else if (body.model === 'ball' && body.submerged === 0) {
        this.particles.emit(TRAIL, 60 * Math.min(clock.step, 1 / 30), at);
      }
    }
    this.particles.update(this.view.gloom ?? 0);
  }
}
