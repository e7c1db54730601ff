// The water shader's uniform block, for each water. It holds integers, which three's UniformsGroup
// would round to floats, so these are plain WebGL buffers.

const BYTES = 16 * 474; // sw_shader_uniforms
const BINDING = 0; // which a block has unless it is given another

export class WaterBlocks {
  /** @param {import('./frame.js').Frame} frame */
  constructor(frame) {
    this.frame = frame;
    this.gl = /** @type {WebGL2RenderingContext} */ (frame.renderer.getContext());
    /** @type {Map<number, WebGLBuffer>} */
    this.buffers = new Map();
    /** @type {WebGLBuffer | null} */
    this.displaced = null;
    this.forget = () => this.buffers.clear();
    this.gl.canvas.addEventListener('webglcontextrestored', this.forget);
  }

  /** @param {number} water whose block is flat until it is filled */
  bufferOf(water) {
    const {gl, buffers} = this;
    let buffer = buffers.get(water);
    if (!buffer) {
      buffers.set(water, buffer = gl.createBuffer());
      gl.bindBuffer(gl.UNIFORM_BUFFER, buffer);
      gl.bufferData(gl.UNIFORM_BUFFER, BYTES, gl.DYNAMIC_DRAW);
    }
    return buffer;
  }

  /** @param {number} water */
  fill(water) {
    const {gl, frame: {client, origin}} = this;
    gl.bindBuffer(gl.UNIFORM_BUFFER, this.bufferOf(water));
    gl.bufferSubData(gl.UNIFORM_BUFFER, 0, client.uniforms(water, origin.x, origin.z));
  }

  /** @param {number} water */
  bind(water) {
    const {gl} = this;
    this.displaced = gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, BINDING);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, BINDING, this.bufferOf(water));
  }

  /** Gives the binding back to any UniformsGroup of the game's. */
  unbind() {
    this.gl.bindBufferBase(this.gl.UNIFORM_BUFFER, BINDING, this.displaced);
  }

  dispose() {
    this.gl.canvas.removeEventListener('webglcontextrestored', this.forget);
    this.buffers.forEach((buffer) => this.gl.deleteBuffer(buffer));
  }
}
