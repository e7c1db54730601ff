// Meshes that share one grid and one material, and differ in their uniforms.

import {Group, Mesh} from 'three';

/** @typedef {Record<string, unknown>} Values */

export class Patches {
  /**
   * @param {import('three').BufferGeometry} grid
   * @param {import('three').ShaderMaterial} material
   * @param {number} renderOrder
   * @param {import('./blocks.js').WaterBlocks} [blocks]
   */
  constructor(grid, material, renderOrder, blocks) {
    this.grid = grid;
    this.material = material;
    this.renderOrder = renderOrder;
    this.blocks = blocks;
    this.group = new Group();
    /** @type {{values: Values, water?: number}[]} */
    this.shown = [];
  }

  /** @param {number} index */
  makeMesh(index) {
    const {material, blocks} = this;
    const mesh = new Mesh(this.grid, material);
    Object.assign(mesh, {frustumCulled: false, matrixAutoUpdate: false});
    mesh.renderOrder = this.renderOrder;
    mesh.raycast = () => {};
    mesh.onBeforeRender = () => {
      const {values, water = 0} = this.shown[index];
      for (const name in values) {
        material.uniforms[name].value = values[name];
      }
      material.uniformsNeedUpdate = true;
      blocks?.bind(water);
    };
    mesh.onAfterRender = () => blocks?.unbind();
    return mesh;
  }

  /** @param {{values: Values, water?: number}[]} patches nearest first */
  show(patches) {
    const {children} = this.group;
    this.shown = patches;
    while (children.length < patches.length) {
      this.group.add(this.makeMesh(children.length));
    }
    children.forEach((mesh, index) => (mesh.visible = index < patches.length));
  }
}
