// Draws a client's world with three.js. index.d.ts describes it.

import {Group, Vector3} from 'three';
import {FAIR, STORM} from '../../../web/sea/weather.js';
import {Atmosphere} from './atmosphere.js';
import {Backdrop} from './backdrop.js';
import {Bodies} from './bodies.js';
import {FoamMap} from './foam.js';
import {Frame} from './frame.js';
import {Interiors} from './interiors.js';
import {Ropes} from './ropes.js';
import {Surfaces} from './surfaces.js';

export class SeawayView {
  /**
   * @param {import('../index.js').Client} client
   * @param {import('three').WebGLRenderer} renderer
   * @param {import('three').Scene} scene
   * @param {import('./index.js').ViewOptions} options
   */
  constructor(client, renderer, scene, {models = {}, quality = 'high', fog = true} = {}) {
    const frame = new Frame(client, renderer);
    const parts = {
      frame,
      atmosphere: new Atmosphere(frame, fog ? scene : null),
      bodies: new Bodies(frame, models),
      interiors: new Interiors(frame),
      ropes: new Ropes(frame),
      surfaces: new Surfaces(frame),
      foam: new FoamMap(frame),
      backdrop: new Backdrop(frame, scene),
    };
    this.parts = parts;

    this.sky = parts.atmosphere.sky;
    this.sun = parts.atmosphere.sun;
    this.skylight = parts.atmosphere.skylight;
    this.sea = new Group().add(parts.surfaces.water.group, parts.interiors.floodwater);
    this.terrain = parts.surfaces.ground.group;
    this.bodies = parts.bodies.group;
    this.ropes = parts.ropes.group;
    this.root = new Group()
      .add(this.sky, this.sun, this.skylight, this.sea, this.terrain, this.bodies, this.ropes);
    this.root.name = 'seaway';
    scene.add(this.root);

    this.quality = quality;
    this.sunDirection = new Vector3(-0.3, 0.55, 0.8);
    this.fair = structuredClone(FAIR);
    this.storm = structuredClone(STORM);
    /** @type {number | null} */
    this.gloom = null;
    this.ropeRadius = 0.04;
    this.ropeMaterial = parts.ropes.material;
  }

  get loading() {
    return this.parts.surfaces.tiles.loading;
  }

  /** @param {import('three').PerspectiveCamera} camera */
  update(camera) {
    const {frame, atmosphere, bodies, interiors, ropes, surfaces, foam, backdrop} = this.parts;
    if (this.quality !== 'high' && this.quality !== 'low') {
      throw new TypeError(`SeawayView.quality is "${this.quality}"; it must be "high" or "low"`);
    }
    // While the client is away, the scene keeps what it last showed.
    const joined = frame.client.state === 'joined';
    const seesThrough = this.quality === 'high' && backdrop.supported;
    frame.update(camera, joined);
    atmosphere.update(this);
    if (joined) {
      bodies.update();
      interiors.update(bodies.withInteriors);
      ropes.update(this.ropeRadius);
    }
    surfaces.update(interiors.dry, seesThrough, joined);
    foam.draw();
    if (seesThrough && this.sea.visible) {
      backdrop.draw(camera, this.sea);
    }
  }

  /** @type {(x: number, z: number, radius: number, speed: number) => void} */
  addFoam(x, z, radius, speed) {
    this.parts.foam.add(x, z, radius, speed);
  }

  /** @param {import('../index.js').Body} body */
  objectOf(body) {
    return this.parts.bodies.custom.get(body)?.visual?.object;
  }

  /** @param {import('three').Intersection} intersection */
  bodyOf(intersection) {
    return this.parts.bodies.bodyOf(intersection);
  }

  dispose() {
    this.root.removeFromParent();
    Object.values(this.parts).forEach((part) => part.dispose());
  }
}
