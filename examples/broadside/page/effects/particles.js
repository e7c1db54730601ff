// Smoke, fire, spray and splinters. Each is written once, and the GPU moves it from then on.

import {
  DynamicDrawUsage, InstancedBufferGeometry, InstancedInterleavedBuffer, InterleavedBufferAttribute,
  Mesh, PlaneGeometry, ShaderMaterial, Vector3,
} from 'three';

/**
 * @typedef {object} Kind
 * @property {number[]} color linear, and then its opacity
 * @property {number[]} size in metres, at first and at last
 * @property {number} life in seconds
 * @property {number} drag per second, towards `drift`
 * @property {number} fall in m/s2
 * @property {number} scatter of its velocity, in m/s
 * @property {number} softness 0 for a chip, and 1 for a cloud
 */

const COUNT = 3000;
const ATTRIBUTES = ['aBirth', 'aMotion', 'aColor', 'aSize', 'aMore'];
const STRIDE = 4 * ATTRIBUTES.length;

const VERTEX = `
attribute vec4 aBirth;  // place and time
attribute vec4 aMotion; // velocity and drag
attribute vec4 aColor;
attribute vec4 aSize;   // first, last, life and fall
attribute vec4 aMore;   // drift along x and z, softness and a random number
uniform float uSeconds;
varying vec4 vColor;
varying vec4 vSpot;

void main() {
  float age = uSeconds - aBirth.w;
  float spent = age / max(aSize.z, 1e-3);
  vec3 terminal = vec3(aMore.x, -aSize.w / max(aMotion.w, 1e-3), aMore.y);
  vec3 at = aBirth.xyz + terminal * age +
      (aMotion.xyz - terminal) * (1.0 - exp(-aMotion.w * age)) / max(aMotion.w, 1e-3);
  vec4 seen = viewMatrix * vec4(at, 1.0);
  seen.xy += position.xy * mix(aSize.x, aSize.y, sqrt(clamp(spent, 0.0, 1.0)));
  gl_Position = spent < 1.0 ? projectionMatrix * seen : vec4(2.0, 2.0, 2.0, 1.0);
  vColor = vec4(aColor.rgb, aColor.a * (1.0 - smoothstep(0.15, 1.0, spent)) *
    smoothstep(1.0, 6.0, -seen.z));
  vSpot = vec4(2.0 * position.xy, aMore.z, 40.0 * aMore.w + spent);
}`;

const FRAGMENT = `
uniform float uLight;
varying vec4 vColor;
varying vec4 vSpot;

void main() {
  vec2 p = vSpot.xy;
  float lumps =
    sin(4.0 * p.x + vSpot.w + 1.5 * sin(3.0 * p.y - vSpot.w)) * sin(4.5 * p.y + 2.0 * vSpot.w) +
      0.4 * sin(9.0 * p.x - vSpot.w) * sin(10.0 * p.y + 3.0 * vSpot.w);
  float inside = 0.84 - length(p) + 0.11 * lumps;
  float shade = 0.82 + 0.25 * p.y + 0.07 * lumps;
  gl_FragColor =
    vec4(vColor.rgb * shade * uLight, vColor.a * smoothstep(0.0, 0.05 + 0.6 * vSpot.z, inside));
  #include <tonemapping_fragment>
  #include <colorspace_fragment>
}`;

export class Particles {
  /** @param {import('../game.js').Game} game */
  constructor(game) {
    this.game = game;
    this.buffer = new InstancedInterleavedBuffer(new Float32Array(STRIDE * COUNT), STRIDE)
      .setUsage(DynamicDrawUsage);
    const {index, attributes} = new PlaneGeometry();
    const geometry = new InstancedBufferGeometry();
    geometry.setIndex(index).setAttribute('position', attributes.position);
    ATTRIBUTES.forEach((name, i) =>
      geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, 4, 4 * i)));
    geometry.instanceCount = 0;
    this.uniforms = {uSeconds: {value: 0}, uLight: {value: 1}};
    this.mesh = new Mesh(geometry, new ShaderMaterial({uniforms: this.uniforms,
      vertexShader: VERTEX, fragmentShader: FRAGMENT, transparent: true, depthWrite: false}));
    this.mesh.frustumCulled = false;
    this.emitted = 0;
  }

  /**
   * A fraction of a particle is the chance of one.
   * @type {(kind: Kind, count: number, at: Vector3, velocity?: Vector3) => void}
   */
  emit({color, size, life, drag, fall, scatter, softness}, count, at, velocity = new Vector3()) {
    const {wind, clock} = this.game;
    const around = () => 0.6 + 0.8 * Math.random();
    for (let left = count - Math.random(); left > 0; left--) {
      const motion = new Vector3().randomDirection().multiplyScalar(scatter * Math.random())
        .addScaledVector(velocity, 0.3 + 0.9 * Math.random());
      const scale = around();
      this.buffer.set([...at, clock.seconds, ...motion, drag, ...color, size[0] * scale,
        size[1] * scale, life * around(), fall, 0.25 * wind[0], 0.25 * wind[2], softness,
        Math.random()], STRIDE * (this.emitted++ % COUNT));
      this.buffer.needsUpdate = true;
    }
    this.mesh.geometry.instanceCount = Math.min(this.emitted, COUNT);
  }

  /** @param {number} gloom */
  update(gloom) {
    this.uniforms.uSeconds.value = this.game.clock.seconds;
    this.uniforms.uLight.value = 1 - 0.55 * gloom;
  }
}
