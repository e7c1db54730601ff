// The default look of a model's bodies: its shapes or its mesh's triangles, and its sails.

import {
  BufferGeometry, InterleavedBuffer, InterleavedBufferAttribute, MathUtils, Matrix4, Vector3,
} from 'three';
import {VERTEX_SIZES, modelMeshes} from '../../../web/render/meshes.js';
import {Instances} from './instances.js';

/** @typedef {import('../index.js').Mesh} Mesh */
/** @typedef {import('../index.js').Model} Model */

const STRIDE = VERTEX_SIZES.reduce((sum, size) => sum + size);
const [NORMAL, ABOVE_TACK, BEHIND_MAST, COLOR] = [3, 7, 9, 10];
const [boom, scale, wind] = [new Matrix4(), new Vector3(), new Vector3()];

/** @param {Mesh | null} mesh */
const cornersOf = (mesh) => (!mesh ? [] :
  [...mesh.triangles].flatMap((i) => [...mesh.vertices.subarray(3 * i, 3 * i + 3)]));

/** @type {(model: Model, triangles: Mesh | null) => import('../../../web/packets.js').Part[]} */
function partsOf(model, triangles) {
  const whole = {at: [0, 0, 0], rotation: [0, 0, 0, 1], size: [0, 0, 0]};
  const solid = model.shapes.filter(({sensor}) => !sensor);
  // A mesh's convex pieces are only what it collides as.
  const parts = solid.filter(({kind}) => !triangles || kind !== 'convex').map((shape) =>
    ({...shape, kind: shape.kind === 'convex' ? 'mesh' : shape.kind,
      corners: cornersOf(shape.mesh)}));
  const mesh = triangles ?? (model.shapes.length === 0 ? model.hull : null);
  return /** @type {any[]} */ ([
    ...mesh ? [{...whole, kind: 'mesh', corners: cornersOf(mesh)}] : [],
    ...parts,
    ...model.shapes.length === 0 && !mesh ? model.pontoons.map(({at, radius}) =>
      ({...whole, kind: 'sphere', at, size: [radius, 0, 0]})) : [],
  ]);
}

/** @param {number[]} vertices */
function geometryOf(vertices) {
  const buffer = new InterleavedBuffer(new Float32Array(vertices), STRIDE);
  return new BufferGeometry()
    .setAttribute('position', new InterleavedBufferAttribute(buffer, 3, 0))
    .setAttribute('normal', new InterleavedBufferAttribute(buffer, 3, NORMAL))
    .setAttribute('color', new InterleavedBufferAttribute(buffer, 3, COLOR));
}

/** @param {number[]} cloth whose corners all lie at its tack, and are here measured from that */
function spreadCloth(cloth) {
  const spread = cloth.slice();
  for (let at = 0; at < cloth.length; at += STRIDE) {
    spread.splice(at, 3, -cloth[at + BEHIND_MAST], cloth[at + ABOVE_TACK], 0);
  }
  return spread;
}

export class ShapeBatch {
  /**
   * @param {import('three').Object3D} parent
   * @param {import('three').Material} material
   * @param {Model} model
   * @param {Mesh | null} triangles
   */
  constructor(parent, material, model, triangles) {
    this.model = model;
    const [rigid, ...cloths] = modelMeshes({...model, parts: partsOf(model, triangles)});
    this.tacks = cloths.map((cloth) => new Vector3().fromArray(cloth));
    this.all = [rigid, ...cloths.map(spreadCloth)]
      .map((vertices) => new Instances(parent, geometryOf(vertices), material));
  }

  /** @param {Vector3} origin */
  begin(origin) {
    this.all.forEach((instances) => instances.begin(origin));
  }

  /** @type {(body: import('../index.js').Body, pose: Matrix4, trueWind: number[]) => void} */
  add(body, pose, trueWind) {
    this.all[0].add(pose, body);
    if (this.tacks.length === 0) {
      return;
    }
    const {sails, controls, channels} = body.detail();
    wind.fromArray(trueWind).sub(scale.fromArray(body.velocity))
      .transformDirection(boom.copy(pose).invert());
    const downwind = Math.atan2(wind.z, -wind.x) || 0;
    this.model.sails.forEach(({angles, control}, i) => {
      const axis = /** @type {keyof typeof controls} */ (
        control.replace(/_(.)/, (_, letter) => letter.toUpperCase()));
      const eased = MathUtils.clamp(channels[control] ?? controls[axis], 0, 1);
      const most = MathUtils.degToRad(MathUtils.lerp(angles[0], angles[1], eased));
      boom.makeRotationY(MathUtils.clamp(downwind, -most, most))
        .scale(scale.setScalar(Math.sqrt(sails[i] ?? 1) || 1e-3)).setPosition(this.tacks[i]);
      this.all[i + 1].add(boom.premultiply(pose), body);
    });
  }

  dispose() {
    this.all.forEach((instances) => instances.dispose());
  }
}
