// A map of the foam that splashes and wakes have left ahead of the camera.

import {
  Camera, Color, CustomBlending, DynamicDrawUsage, InstancedBufferGeometry,
  InstancedInterleavedBuffer, InterleavedBufferAttribute, MaxEquation, Mesh, RedFormat, Scene,
  WebGLRenderTarget,
} from 'three';
import {foam} from './glsl.js';

const SIDE = 512;
const REACH = 128; // metres each way
const MAX_MARKS = 4096;
const SECONDS = 6; // as in foam.glsl
const SLOWEST = 1.2; // m/s: anything slower leaves no foam
const FIELDS = 5; // x, z, radius, speed, and the time of birth or the age

export class FoamMap {
  /** @param {import('./frame.js').Frame} frame */
  constructor(frame) {
    this.frame = frame;
    /** A ring, in the world's coordinates. */
    this.marks = new Float64Array(FIELDS * MAX_MARKS);
    this.added = 0;
    this.drawn = new InstancedInterleavedBuffer(new Float32Array(FIELDS * MAX_MARKS), FIELDS)
      .setUsage(DynamicDrawUsage);
    const geometry = new InstancedBufferGeometry();
    geometry.setIndex([0, 1, 2, 2, 1, 3])
      .setAttribute('aAt', new InterleavedBufferAttribute(this.drawn, 2, 0))
      .setAttribute('aMark', new InterleavedBufferAttribute(this.drawn, 3, 2));
    this.mesh = new Mesh(geometry, frame.material(foam,
      {blending: CustomBlending, blendEquation: MaxEquation, depthTest: false}));
    this.mesh.frustumCulled = false;
    this.scene = Object.assign(new Scene().add(this.mesh), {background: new Color(0)});
    this.camera = new Camera();
    this.target = new WebGLRenderTarget(SIDE, SIDE, {format: RedFormat, depthBuffer: false});

    /** @param {import('../index.js').SurfaceEvent} event */
    const mark = ({position, radius, speed}) => this.add(position[0], position[2], radius, speed);
    this.listeners = [frame.client.on('splash', mark), frame.client.on('wake', mark)];
  }

  /** @type {(x: number, z: number, radius: number, speed: number) => void} */
  add(x, z, radius, speed) {
    const {eye, seconds} = this.frame;
    if (speed > SLOWEST && Math.hypot(x - eye.x, z - eye.z) < 3 * REACH) {
      this.marks.set([x, z, radius, speed, seconds], FIELDS * (this.added++ % MAX_MARKS));
    }
  }

  draw() {
    const {frame, marks, drawn} = this;
    const {origin, eye, forward, seconds} = frame;
    let count = 0;
    for (let at = 0; at < FIELDS * Math.min(this.added, MAX_MARKS); at += FIELDS) {
      const age = seconds - marks[at + 4];
      if (age >= 0 && age < SECONDS) {
        drawn.set([marks[at] - origin.x, marks[at + 1] - origin.z, marks[at + 2], marks[at + 3],
          age], FIELDS * count++);
      }
    }
    drawn.addUpdateRange(0, FIELDS * (count || 1));
    drawn.needsUpdate = true;
    this.mesh.geometry.instanceCount = count;

    const texel = 2 * REACH / SIDE;
    const middle = (/** @type {'x' | 'z'} */ axis) =>
      texel * Math.round((eye[axis] + 0.5 * REACH * forward[axis] - origin[axis]) / texel);
    frame.set({uFoam: this.target.texture, uFoamArea: [middle('x'), middle('z'), REACH]});
    frame.drawInto(this.target, this.scene, this.camera);
  }

  dispose() {
    this.listeners.forEach((remove) => remove());
    [this.mesh.geometry, this.mesh.material, this.target].forEach((each) => each.dispose());
  }
}
