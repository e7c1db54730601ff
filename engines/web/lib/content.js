// Models, the terrain and waters, copied out of the module once for each version of them.
import {SeawayError, needs} from './errors.js';
import {fieldOf, read} from './read.js';

/** @typedef {import('../index.js').Mesh} Mesh */
/** @typedef {import('../index.js').Model} Model */

/**
 * @param {Record<string, unknown>} object
 * @param {string[]} keys
 * @returns {any}
 */
const pick = (object, ...keys) => Object.fromEntries(keys.map((key) => [key, object[key]]));

export class Content {
  #core;
  #version = 0;
  /** @type {Map<string, Model>} by ID */
  #models = new Map();
  /** @type {Map<string, Promise<Mesh | null>>} */
  #triangles = new Map();
  /** @type {Map<string, {resolve(mesh: Mesh | null): void, reject(error: unknown): void}>} */
  #fetching = new Map();
  /** @type {import('../index.js').Terrain | null | undefined} */
  #terrain;
  /** @type {import('../index.js').Water[] | undefined} */
  #waters;

  /** @param {import('./core.js').Core} core */
  constructor(core) {
    this.#core = core;
  }

  /**
   * @param {import('./module.js').Frame} frame
   * @param {import('./emitter.js').Emitter} events
   */
  update(frame, events) {
    if (frame.content !== this.#version) {
      this.#version = frame.content;
      this.#terrain = this.#waters = undefined;
      events.add('world');
    }
    if (this.#fetching.size > 0) {
      this.#fetch();
    }
  }

  /**
   * @param {{vertices: number, vertexCount: number, triangles: number, triangleCount: number}} mesh
   * @returns {Mesh | null}
   */
  #copyMesh({vertices, vertexCount, triangles, triangleCount}) {
    const {floats, words} = this.#core;
    return triangleCount === 0 ? null : {
      vertices: floats.slice(vertices / 4, vertices / 4 + 3 * vertexCount),
      triangles: words.slice(triangles / 4, triangles / 4 + 3 * triangleCount),
    };
  }

  /** @param {number} at an sw_model */
  modelAt(at) {
    const core = this.#core;
    const schema = core.layout.structs.model;
    const {id} = read(core, {...schema, fields: [fieldOf(schema, 'id')]}, at);
    const model = this.#models.get(id) ?? this.#copyModel(read(core, schema, at));
    this.#models.set(id, model);
    return model;
  }

  /**
   * @param {any} whole
   * @returns {Model}
   */
  #copyModel({traits, ...model}) {
    const axes = this.#core.layout.structs.axes.fields.filter((field) => !field.hidden).length;
    /** @type {(key: string, ...keys: string[]) => any[]} */
    const parts = (key, ...keys) => traits[key].map((/** @type {any} */ part) => pick(
      typeof part.control === 'number'
        ? {...part, control: traits.channels[part.control - axes]?.name ?? ''} : part, ...keys));
    return {
      ...model,
      shapes: model.shapes.map((/** @type {any} */ shape) => (
        {...shape, mesh: this.#copyMesh(shape.mesh)})),
      hull: this.#copyMesh(model.hull),
      propellers: parts('propellers', 'at', 'direction', 'radius', 'steer', 'control'),
      foils: parts('foils', 'at', 'area', 'normal', 'hinge', 'steer', 'control'),
      sails: parts('sails', 'at', 'area', 'angles', 'control'),
      interiors: parts('interiors', 'name', 'min', 'max', 'open'),
      ladders: traits.ladders,
      channels: traits.channels,
    };
  }

  /** @param {string} name */
  model(name) {
    const core = this.#core;
    const at = core.call.findModel(core.putText(name, 'model'));
    if (at === 0) {
      throw new SeawayError('not_found', core.why);
    }
    return this.modelAt(at);
  }

  /** @param {Model} model */
  triangles(model) {
    const id = model?.id;
    if (!this.#models.has(id)) {
      throw needs('triangles', 'a model of this client', model);
    }
    const mesh = this.#triangles.get(id) ??
      new Promise((resolve, reject) => this.#fetching.set(id, {resolve, reject}));
    this.#triangles.set(id, mesh);
    return mesh;
  }

  #fetch() {
    const core = this.#core;
    const schema = core.layout.structs.mesh;
    for (const [id, {resolve, reject}] of this.#fetching) {
      const text = core.putText(id, 'triangles', schema.size);
      const status = core.call.triangles(text, text - schema.size);
      if (core.layout.statuses[status] === 'not_ready') {
        continue;
      }
      this.#fetching.delete(id);
      if (status === 0) {
        resolve(this.#copyMesh(read(core, schema, text - schema.size)));
      } else {
        this.#triangles.delete(id);
        reject(core.error(status, core.why));
      }
    }
  }

  /** @param {SeawayError} error */
  fail(error) {
    for (const [id, {reject}] of this.#fetching) {
      this.#triangles.delete(id);
      reject(error);
    }
    this.#fetching.clear();
  }

  terrain() {
    const core = this.#core;
    if (this.#terrain === undefined) {
      const at = core.call.terrain();
      this.#terrain = at === 0 ? null : this.#copyTerrain(at);
    }
    return this.#terrain ?? null;
  }

  /** @param {number} at */
  #copyTerrain(at) {
    const core = this.#core;
    const {samples, fullScale, ...terrain} = read(core, core.layout.structs.terrain, at);
    const step = (terrain.max[1] - terrain.min[1]) / fullScale;
    const stored = new Uint16Array(core.bytes.buffer, samples, terrain.columns * terrain.rows);
    const heights = new Float32Array(stored.length);
    for (let i = 0; i < stored.length; i++) {
      heights[i] = terrain.min[1] + step * stored[i];
    }
    return {...terrain, heights};
  }

  waters() {
    const core = this.#core;
    if (!this.#waters) {
      const latest = new Map(); // a water that is defined again keeps its ID
      for (let place = 1, at; (at = core.call.water(place)) !== 0; place++) {
        const water = read(core, core.layout.structs.water, at);
        const id = core.call.findWater(core.putText(water.name, 'waters'));
        latest.set(id, {id, ...pick(water, 'name', 'kind', 'level', 'bed', 'outline', 'path')});
      }
      this.#waters = [...latest.values()];
    }
    return this.#waters;
  }
}
