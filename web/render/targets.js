// What is drawn into: the multisampled picture, a copy of it for the water to look through, and
// the shadow map.

import {add, clamp, dot, fromRows, measuring, scale, sideways} from '../math.js';
import {created, makeTexture} from './gl.js';

/** @typedef {import('./gl.js').GL} GL */

export class Picture {
  /**
   * @param {GL} gl
   * @param {number} width
   * @param {number} height
   */
  constructor(gl, width, height) {
    this.gl = gl;
    this.width = width;
    this.height = height;
    const parts = [
      {attachment: gl.COLOR_ATTACHMENT0, format: gl.RGBA8, filter: gl.LINEAR},
      {attachment: gl.DEPTH_ATTACHMENT, format: gl.DEPTH_COMPONENT24, filter: gl.NEAREST},
    ];
    this.drawn = created(gl.createFramebuffer());
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.drawn);
    this.buffers = parts.map(({attachment, format}) => {
      const buffer = created(gl.createRenderbuffer());
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, format, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
      return buffer;
    });
    this.copy = created(gl.createFramebuffer());
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.copy);
    const [color, depth] = parts.map(({attachment, format, filter}) => {
      const texture = makeTexture(gl, {format, width, height, filter});
      gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
      return texture;
    });
    this.color = color;
    this.depth = depth;
  }

  begin() {
    const {gl} = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.drawn);
    gl.viewport(0, 0, this.width, this.height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /** @type {(from: WebGLFramebuffer, to: WebGLFramebuffer | null, mask: number) => void} */
  blit(from, to, mask) {
    const {gl, width, height} = this;
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, from);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, to);
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, mask, gl.NEAREST);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.drawn);
  }

  /** Copies what has been drawn so far into `color` and `depth`. */
  snapshot() {
    this.blit(this.drawn, this.copy, this.gl.COLOR_BUFFER_BIT | this.gl.DEPTH_BUFFER_BIT);
  }

  present() {
    this.blit(this.drawn, this.copy, this.gl.COLOR_BUFFER_BIT);
    this.blit(this.copy, null, this.gl.COLOR_BUFFER_BIT);
  }

  destroy() {
    const {gl} = this;
    this.buffers.forEach((buffer) => gl.deleteRenderbuffer(buffer));
    [this.color, this.depth].forEach((texture) => gl.deleteTexture(texture));
    [this.drawn, this.copy].forEach((framebuffer) => gl.deleteFramebuffer(framebuffer));
  }
}

export class ShadowMap {
  /**
   * @param {GL} gl
   * @param {number} side
   */
  constructor(gl, side) {
    this.gl = gl;
    this.side = side;
    this.texture = makeTexture(gl, {format: gl.DEPTH_COMPONENT24, width: side});
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    this.framebuffer = created(gl.createFramebuffer());
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.texture, 0);
  }

  /**
   * Starts the map, and gives its projection and the size of a texel. It moves by whole texels, so
   * that the edges of shadows keep still.
   * @param {import('../camera.js').View} view
   * @param {number[]} sun
   */
  begin(view, sun) {
    const {gl} = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    gl.viewport(0, 0, this.side, this.side);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    const reach = 2 ** Math.ceil(Math.log2(clamp(1.5 * view.distance, 16, 2048)));
    const texel = 2 * reach / this.side;
    const forward = scale(sun, -1);
    const [right, up] = sideways(forward);
    const centre = [right, up, forward]
      .map((axis) => scale(axis, Math.round(dot(axis, view.target) / texel) * texel))
      .reduce(add);
    const rows = [right, up, scale(forward, 0.25)]
      .map((axis) => measuring(scale(axis, 1 / reach), centre));
    return {projection: fromRows([...rows, [0, 0, 0, 1]]), texel};
  }
}
