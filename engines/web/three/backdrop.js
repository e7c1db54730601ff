// A picture of the scene without its water, which the water refracts and reflects.

import {DepthTexture, HalfFloatType, NearestFilter, WebGLRenderTarget} from 'three';

const MAX_PIXELS = 1.5e6;

export class Backdrop {
  /**
   * @param {import('./frame.js').Frame} frame
   * @param {import('three').Scene} scene
   */
  constructor(frame, scene) {
    this.frame = frame;
    this.scene = scene;
    this.supported = ['EXT_color_buffer_float', 'EXT_color_buffer_half_float']
      .some((name) => frame.renderer.extensions.has(name));
    // Unfiltered, so that a colour belongs to its depth.
    this.target = new WebGLRenderTarget(1, 1, {type: HalfFloatType, minFilter: NearestFilter,
      magFilter: NearestFilter, depthTexture: new DepthTexture(1, 1)});
  }

  /** @type {(camera: import('three').Camera, sea: import('three').Object3D) => void} */
  draw(camera, sea) {
    const {frame, target} = this;
    const {x: width, y: height} = frame.pixels;
    const scale = Math.min(Math.sqrt(MAX_PIXELS / (width * height)), 1);
    target.setSize(Math.ceil(scale * width) || 1, Math.ceil(scale * height) || 1);
    sea.visible = false;
    frame.drawInto(target, this.scene, camera);
    sea.visible = true;
    frame.set({uBehind: target.texture, uBehindDepth: target.depthTexture});
  }

  dispose() {
    this.target.dispose();
  }
}
