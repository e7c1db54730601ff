// WebGL's boilerplate: programs, textures and vertex arrays.

/** @typedef {WebGL2RenderingContext} GL */
/** @typedef {Record<string, number | number[] | WebGLTexture | null>} Uniforms */

/**
 * WebGL gives null for a new object only when the context is lost.
 * @template T
 * @param {T | null} object
 */
export function created(object) {
  if (!object) {
    throw new Error('The graphics context was lost; reload the page.');
  }
  return object;
}

export class Program {
  /**
   * @param {GL} gl
   * @param {string} source of both stages, which it tells apart by VERTEX and FRAGMENT
   */
  constructor(gl, source) {
    this.gl = gl;
    this.program = created(gl.createProgram());
    let log = '';
    for (const [type, name] of [[gl.VERTEX_SHADER, 'VERTEX'], [gl.FRAGMENT_SHADER, 'FRAGMENT']]) {
      const shader = created(gl.createShader(Number(type)));
      gl.shaderSource(shader, `#version 300 es\n#define ${name}\n${source}`);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      log += gl.getShaderInfoLog(shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error(`A shader did not build: ${log}${gl.getProgramInfoLog(this.program)}`);
    }
    /** @type {Map<string, (value: any) => void>} */
    this.setters = new Map();
    this.units = 0;
    for (let i = 0; i < gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS); i++) {
      const {name, type} = created(gl.getActiveUniform(this.program, i));
      this.setters.set(name, this.setter(gl.getUniformLocation(this.program, name), type));
    }
  }

  /** @type {(location: WebGLUniformLocation | null, type: number) => (value: any) => void} */
  setter(location, type) {
    const {gl} = this;
    if (type === gl.SAMPLER_2D || type === gl.SAMPLER_2D_SHADOW) {
      const unit = this.units++;
      return (value) => {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, value);
        gl.uniform1i(location, unit);
      };
    }
    /** @type {Record<number, (value: any) => void>} */
    const byType = {
      [gl.FLOAT]: (value) => gl.uniform1f(location, value),
      [gl.FLOAT_VEC2]: (value) => gl.uniform2fv(location, value),
      [gl.FLOAT_VEC3]: (value) => gl.uniform3fv(location, value),
      [gl.FLOAT_VEC4]: (value) => gl.uniform4fv(location, value),
      [gl.FLOAT_MAT3]: (value) => gl.uniformMatrix3fv(location, false, value),
      [gl.FLOAT_MAT4]: (value) => gl.uniformMatrix4fv(location, false, value),
    };
    return byType[type];
  }

  /**
   * Makes the program current and sets those of the uniforms that it has.
   * @param {Uniforms} uniforms
   */
  use(uniforms) {
    this.gl.useProgram(this.program);
    for (const [name, value] of Object.entries(uniforms)) {
      this.setters.get(name)?.(value);
    }
  }
}

/**
 * A texture, left bound, that does not repeat.
 * @param {GL} gl
 * @param {{format: number, width: number, height?: number, filter?: number, levels?: number}} kind
 * @param {Float32Array | Uint8Array} [rgba]
 */
export function makeTexture(gl, kind, rgba) {
  const {format, width, height = width, filter = gl.LINEAR, levels = 1} = kind;
  const texture = created(gl.createTexture());
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, levels, format, width, height);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  if (rgba) {
    const type = rgba instanceof Float32Array ? gl.FLOAT : gl.UNSIGNED_BYTE;
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, gl.RGBA, type, rgba);
  }
  return texture;
}

/** Interleaved floats that feed consecutive attributes of the bound vertex array. */
export class Attributes {
  /**
   * @param {GL} gl
   * @param {number[]} sizes
   * @param {{first?: number, perInstance?: boolean}} options
   */
  constructor(gl, sizes, {first = 0, perInstance = false} = {}) {
    this.gl = gl;
    this.buffer = created(gl.createBuffer());
    this.stride = sizes.reduce((a, b) => a + b);
    this.count = 0;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    let offset = 0;
    sizes.forEach((size, i) => {
      gl.enableVertexAttribArray(first + i);
      gl.vertexAttribPointer(first + i, size, gl.FLOAT, false, 4 * this.stride, 4 * offset);
      gl.vertexAttribDivisor(first + i, perInstance ? 1 : 0);
      offset += size;
    });
  }

  /** @param {number[]} values */
  fill(values) {
    const {gl} = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(values), gl.DYNAMIC_DRAW);
    this.count = values.length / this.stride;
    return this;
  }
}

/**
 * A new vertex array, left bound.
 * @param {GL} gl
 */
export function makeVertexArray(gl) {
  const array = created(gl.createVertexArray());
  gl.bindVertexArray(array);
  return array;
}
