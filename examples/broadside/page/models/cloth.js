// A sail or a flag: a grid that is shaped anew in each frame.

import {DoubleSide, MeshLambertMaterial, PlaneGeometry} from 'three';
import {solid} from './kit.js';

const CELLS = 8;

/** Light comes through canvas, so its shaded side glows a little. */
export const clothMaterial = (/** @type {import('three').Texture} */ map) =>
  new MeshLambertMaterial({map, emissiveMap: map, emissive: 0x94866c, side: DoubleSide});

export class Cloth {
  /** @param {import('three').Material} material */
  constructor(material) {
    this.mesh = solid(new PlaneGeometry(1, 1, CELLS, CELLS), material);
    Object.assign(this.mesh, {frustumCulled: false, receiveShadow: false});
  }

  /** @param {(u: number, v: number) => number[]} place with `u` across and `v` up, from 0 to 1 */
  shape(place) {
    const {geometry} = this.mesh;
    const {position, uv} = geometry.attributes;
    for (let i = 0; i < position.count; i++) {
      const [x, y, z] = place(uv.getX(i), uv.getY(i));
      position.setXYZ(i, x, y, z);
    }
    position.needsUpdate = true;
    geometry.computeVertexNormals();
  }
}
