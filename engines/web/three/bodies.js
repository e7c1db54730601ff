// The bodies in view: each is what the game's factory made for it, or a copy of its model's shapes.

import {
  DoubleSide, Group, Matrix4, MeshStandardMaterial, Object3D, Quaternion, Vector3,
} from 'three';
import {ShapeBatch} from './shapes.js';

/** @typedef {import('../index.js').Body} Body */
/** @typedef {import('../index.js').Model} Model */
/** @typedef {import('./index.js').BodyVisual} BodyVisual */
/** @typedef {import('./index.js').ModelFactory} ModelFactory */
/** @typedef {{body: Body, boxes: readonly (import('./index.js').Box | null)[]}} Hollow */

const ONE = new Vector3(1, 1, 1);
const [pose, position, rotation] = [new Matrix4(), new Vector3(), new Quaternion()];

/** @type {(body: Body, into: Matrix4) => Matrix4} */
export const poseOf = (body, into) =>
  into.compose(position.fromArray(body.position), rotation.fromArray([...body.rotation]), ONE);

export class Bodies {
  /**
   * @param {import('./frame.js').Frame} frame
   * @param {Readonly<Record<string, ModelFactory>>} factories
   */
  constructor(frame, factories) {
    this.frame = frame;
    this.factories = new Map(Object.entries(factories));
    this.group = new Group();
    this.material =
      new MeshStandardMaterial({vertexColors: true, roughness: 0.7, side: DoubleSide});
    /** @type {Map<Body, {model: Model, visual: BodyVisual | null}>} */
    this.custom = new Map();
    /** @type {Map<Model, ShapeBatch>} */
    this.batches = new Map();
    /** @type {Hollow[]} */
    this.withInteriors = [];
    this.stopListening = frame.client.on('world', () => this.dropBatches());
  }

  /** @param {Model} model drawn as its convex pieces until any triangles have come */
  batchOf(model) {
    const {batches, frame} = this;
    /** @param {import('../index.js').Mesh | null} triangles */
    const make = (triangles) => {
      batches.get(model)?.dispose();
      const batch = new ShapeBatch(this.group, this.material, model, triangles);
      batches.set(model, batch);
      batch.begin(frame.origin);
      return batch;
    };
    const known = batches.get(model);
    if (known) {
      return known;
    }
    const first = make(null);
    frame.client.triangles(model).then(
      (triangles) => triangles && batches.get(model) === first && make(triangles),
      () => {}); // the connection was lost, and the pieces stay
    return first;
  }

  /** @type {(body: Body, model: Model, factory: ModelFactory) => BodyVisual | null} */
  visualOf(body, model, factory) {
    const known = this.custom.get(body);
    if (known) {
      return known.visual;
    }
    const made = factory(body, model);
    const visual = made instanceof Object3D ? {object: made} : made;
    if (visual !== null && !visual?.object?.isObject3D) {
      throw new TypeError(`the factory for the model "${model.name}" must return an Object3D, ` +
        '{object} or null');
    }
    this.custom.set(body, {model, visual});
    if (visual) {
      this.group.add(visual.object);
    }
    return visual;
  }

  /** @param {Body} body */
  drop(body) {
    const visual = this.custom.get(body)?.visual;
    this.custom.delete(body);
    visual?.object.removeFromParent();
    visual?.dispose?.();
  }

  dropBatches() {
    this.batches.forEach((batch) => batch.dispose());
    this.batches.clear();
  }

  update() {
    const {client, origin, wind} = this.frame;
    for (const [body, {model}] of this.custom) {
      if (!body.inView || client.model(body) !== model) {
        this.drop(body);
      }
    }
    this.batches.forEach((batch) => batch.begin(origin));
    this.withInteriors.length = 0;
    for (const body of client.bodies()) {
      const model = client.model(body);
      const factory = this.factories.get(body.model);
      const visual = factory && this.visualOf(body, model, factory);
      if (visual) {
        visual.object.position.fromArray(body.position);
        visual.object.quaternion.set(...body.rotation);
        visual.update?.(body);
      } else if (!factory) {
        this.batchOf(model).add(body, poseOf(body, pose), wind);
      }
      if (model.interiors.length > 0 && visual !== null) {
        this.withInteriors.push({body, boxes: visual?.interiors ?? model.interiors});
      }
    }
  }

  /** @type {(intersection: import('three').Intersection) => Body | undefined} */
  bodyOf({object, instanceId = 0}) {
    let top = object;
    while (top.parent && top.parent !== this.group) {
      top = top.parent;
    }
    return top.userData.instances?.owners[instanceId] ??
      [...this.custom].find(([, {visual}]) => visual?.object === top)?.[0];
  }

  dispose() {
    this.stopListening();
    [...this.custom.keys()].forEach((body) => this.drop(body));
    this.dropBatches();
    this.material.dispose();
  }
}
