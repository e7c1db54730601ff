// What all parts of the view know of the frame that is being drawn, and the shaders' uniforms.
// Shaders measure positions from an origin near the camera, so that distance costs no precision.

import {
  DataTexture, DoubleSide, Frustum, GLSL3, LinearFilter, LinearMipmapLinearFilter, Matrix3, Matrix4,
  RepeatWrapping, ShaderMaterial, Vector2, Vector3,
} from 'three';
import {NOISE_REPEAT, SIDE, noiseTexels} from '../../../web/sea/noise.js';
import {common} from './glsl.js';

const ORIGIN_GRID = 512; // SW_SHADER_GRID
const NAMES = [
  'uProjection', 'uAxes', 'uEye', 'uRange', 'uPixels', 'uNoise', 'uNoiseShift', 'uSeconds', 'uSun',
  'uGloom', 'uSunlight', 'uSkylight', 'uZenith', 'uHorizon', 'uVisibility', 'uWind', 'uWaveBound',
  'uShadows', 'uShadowProjection', 'uShadowTexel', 'uSeaLevel', 'uFloor', 'uCoarsest', 'uFoam',
  'uFoamArea', 'uBehind', 'uBehindDepth',
];

// The renderer's own tone mapping and colour space. A render target has neither.
const DEVELOP = `
vec4 develop(vec3 color)
{
#ifdef TONE_MAPPING
    color = toneMapping(color);
#endif
    return linearToOutputTexel(vec4(color, 1.0));
}
#define undevelop(color) (color)
`;

function makeNoise() {
  return Object.assign(new DataTexture(noiseTexels(), SIDE, SIDE), {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
    anisotropy: 4,
    needsUpdate: true,
  });
}

export class Frame {
  /**
   * @param {import('../index.js').Client} client
   * @param {import('three').WebGLRenderer} renderer
   */
  constructor(client, renderer) {
    this.client = client;
    this.renderer = renderer;
    /** @type {Record<string, import('three').IUniform>} */
    this.uniforms = Object.fromEntries(NAMES.map((name) => [name, {value: null}]));
    this.origin = new Vector3();
    /** In the world. */
    this.eye = new Vector3();
    this.forward = new Vector3();
    /** Measured from the origin. */
    this.frustum = new Frustum();
    this.pixels = new Vector2();
    this.seconds = 0;
    /** @type {import('../index.js').Vector} */
    this.wind = [0, 0, 0];
    this.waveBound = 0;
    this.noise = makeNoise();
    this.projection = new Matrix4();
    this.shift = new Matrix4();
    this.axes = new Matrix3();
  }

  /** @param {Record<string, unknown>} values */
  set(values) {
    for (const name in values) {
      this.uniforms[name].value = values[name];
    }
  }

  /**
   * A material of one of the shaders that the inspector draws with too.
   * @param {string} source
   * @param {import('three').ShaderMaterialParameters} more
   */
  material(source, more = {}) {
    return new ShaderMaterial({
      glslVersion: GLSL3,
      vertexShader: `#define VERTEX\n${common}\n${source}`,
      fragmentShader: `${common}\n${DEVELOP}\n${source}`,
      side: DoubleSide,
      ...more,
      uniforms: {...this.uniforms, ...more.uniforms},
    });
  }

  /** @type {(camera: import('three').PerspectiveCamera, joined: boolean) => void} */
  update(camera, joined) {
    const {client, renderer, origin, eye, projection} = this;
    if (!camera?.isPerspectiveCamera) {
      throw new TypeError('SeawayView.update needs a PerspectiveCamera');
    }
    camera.getWorldPosition(eye);
    camera.getWorldDirection(this.forward);
    if (joined) {
      origin.copy(eye).divideScalar(ORIGIN_GRID).round().multiplyScalar(ORIGIN_GRID).setY(0);
      this.seconds = client.renderTick / client.tickRate;
      this.waveBound = client.waveBound(eye.x, eye.z) || 0;
      client.wind(undefined, this.wind);
    }
    projection.multiplyMatrices(camera.matrixWorldInverse, this.shift.makeTranslation(origin))
      .premultiply(camera.projectionMatrix);
    this.frustum.setFromProjectionMatrix(projection);

    // Takes (1, x, y), for a point of the screen, to its ray.
    const lens = camera.projectionMatrix.elements;
    this.axes.setFromMatrix4(camera.matrixWorld).multiply(new Matrix3(
      lens[8] / lens[0], 1 / lens[0], 0,
      lens[9] / lens[5], 0, 1 / lens[5],
      -1, 0, 0));
    renderer.getDrawingBufferSize(this.pixels);
    this.set({
      uProjection: projection,
      uAxes: this.axes,
      uEye: [eye.x - origin.x, eye.y, eye.z - origin.z],
      uRange: [camera.near, camera.far],
      uPixels: this.pixels,
      uNoise: this.noise,
      uNoiseShift: [origin.x % NOISE_REPEAT, origin.z % NOISE_REPEAT],
      uSeconds: this.seconds % NOISE_REPEAT,
      uWind: [this.wind[0], this.wind[2]],
      uWaveBound: this.waveBound,
    });
  }

  /**
   * Draws into a target, and leaves the renderer as it was.
   * @param {import('three').WebGLRenderTarget} target
   * @param {import('three').Object3D} scene
   * @param {import('three').Camera} camera
   */
  drawInto(target, scene, camera) {
    const {renderer} = this;
    const [before, {autoClear}] = [renderer.getRenderTarget(), renderer];
    renderer.autoClear = true;
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    renderer.setRenderTarget(before);
    renderer.autoClear = autoClear;
  }

  dispose() {
    this.noise.dispose();
  }
}
