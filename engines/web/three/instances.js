// Any number of copies of one mesh, listed anew in each frame and drawn in one call.

import {DynamicDrawUsage, InstancedMesh} from 'three';

export class Instances {
  /**
   * @param {import('three').Object3D} parent
   * @param {import('three').BufferGeometry} geometry which it then owns
   * @param {import('three').Material} material
   */
  constructor(parent, geometry, material) {
    this.parent = parent;
    this.mesh = this.makeMesh(geometry, material, 8);
    /** @type {unknown[]} what each copy stands for */
    this.owners = [];
  }

  /**
   * @param {import('three').BufferGeometry} geometry
   * @param {import('three').Material | import('three').Material[]} material
   * @param {number} room
   */
  makeMesh(geometry, material, room) {
    const mesh = new InstancedMesh(geometry, material, room);
    mesh.instanceMatrix.setUsage(DynamicDrawUsage);
    Object.assign(mesh, {count: 0, frustumCulled: false, castShadow: true, receiveShadow: true});
    mesh.userData.instances = this;
    this.parent.add(mesh);
    return mesh;
  }

  /** @param {import('three').Vector3} origin near the camera, since places are floats */
  begin(origin) {
    this.mesh.position.copy(origin);
    this.mesh.count = this.owners.length = 0;
    this.mesh.boundingSphere = null;
    this.mesh.instanceMatrix.needsUpdate = true;
    this.mesh.visible = false;
  }

  /** @type {(matrix: import('three').Matrix4, owner?: unknown) => void} */
  add(matrix, owner) {
    const full = this.mesh;
    if (full.count === full.instanceMatrix.count) {
      this.mesh = this.makeMesh(full.geometry, full.material, 2 * full.count);
      this.mesh.instanceMatrix.array.set(full.instanceMatrix.array);
      this.mesh.position.copy(full.position);
      this.mesh.count = full.count;
      full.removeFromParent().dispose();
    }
    const {mesh} = this;
    const at = 16 * mesh.count++;
    const {array} = mesh.instanceMatrix;
    matrix.toArray(array, at);
    array[at + 12] = matrix.elements[12] - mesh.position.x;
    array[at + 14] = matrix.elements[14] - mesh.position.z;
    mesh.visible = true;
    this.owners.push(owner);
  }

  dispose() {
    this.mesh.geometry.dispose();
    this.mesh.removeFromParent().dispose();
  }
}
