// The sky, and the lights and fog that make three's own materials match the sea's.

import {
  BufferGeometry, DepthTexture, DirectionalLight, FogExp2, HemisphereLight, LessEqualCompare,
  Matrix4, Mesh, Vector3,
} from 'three';
import {gloomOf, weatherUniforms} from '../../../web/sea/weather.js';
import {sky} from './glsl.js';

const SHADOW_REACH = 48; // metres each way, around a point that far ahead of the camera
const SHADOW_SIDE = 2048;
const GROUND_LIGHT = 0.36; // the share of the sky's light that comes from below, as in `lightOn`
const OUTSIDE = new Matrix4().makeScale(0, 0, 0).setPosition(2, 2, 2);

export class Atmosphere {
  /**
   * @param {import('./frame.js').Frame} frame
   * @param {import('three').Scene | null} fogged
   */
  constructor(frame, fogged) {
    this.frame = frame;
    const triangle = new BufferGeometry();
    triangle.setDrawRange(0, 3);
    this.sky = new Mesh(triangle, frame.material(sky, {depthWrite: false}));
    Object.assign(this.sky, {frustumCulled: false, renderOrder: 3});

    this.skylight = new HemisphereLight(0xffffff, 0xffffff, Math.PI);
    this.sun = new DirectionalLight(0xffffff, Math.PI);
    this.sun.add(this.sun.target);
    this.sun.castShadow = true;
    const {shadow} = this.sun;
    Object.assign(shadow, {autoUpdate: false, normalBias: 0.06, bias: -2e-4});
    Object.assign(shadow.camera, {left: -SHADOW_REACH, right: SHADOW_REACH, bottom: -SHADOW_REACH,
      top: SHADOW_REACH, near: 0, far: 4 * SHADOW_REACH});
    shadow.mapSize.setScalar(SHADOW_SIDE);

    // A shader that can read shadows needs such a texture even while there are none.
    this.noShadows =
      Object.assign(new DepthTexture(1, 1), {compareFunction: LessEqualCompare, needsUpdate: true});

    this.fogged = fogged;
    this.fog = new FogExp2(0xffffff);
    if (fogged) {
      fogged.fog = this.fog;
    }
    this.toSun = new Vector3();
    this.turn = new Matrix4();
    this.shadowProjection = new Matrix4();
  }

  /** @param {import('./index.js').SeawayView} view */
  update({gloom, fair, storm, sunDirection}) {
    const {frame, sun, skylight, fog} = this;
    const weather = weatherUniforms(gloom ?? gloomOf(frame), fair, storm);
    frame.set({...weather, uSun: this.toSun.copy(sunDirection).normalize()});
    sun.color.fromArray(weather.uSunlight);
    skylight.color.fromArray(weather.uSkylight);
    skylight.groundColor.copy(skylight.color).multiplyScalar(GROUND_LIGHT);
    // three adds fog after tone mapping, so its colour must be one that a screen can show.
    fog.color.fromArray(weather.uHorizon.map((part) => 1 - Math.exp(-1.3 * part)));
    fog.density = 1.3 / weather.uVisibility;
    this.placeShadows();
  }

  /** The map moves by whole texels, so that shadows do not shimmer. */
  placeShadows() {
    const {frame, sun, toSun, turn} = this;
    const {shadow} = sun;
    const texel = (shadow.camera.right - shadow.camera.left) / shadow.mapSize.x;
    turn.lookAt(toSun, new Vector3(), shadow.camera.up);
    sun.position.copy(frame.eye).addScaledVector(frame.forward, 0.75 * shadow.camera.right)
      .applyMatrix4(turn.transpose()).divideScalar(texel).round().multiplyScalar(texel)
      .applyMatrix4(turn.transpose()).addScaledVector(toSun, shadow.camera.far / 2);
    sun.target.position.copy(toSun).negate();
    sun.updateWorldMatrix(true, true);
    shadow.updateMatrices(sun);
    shadow.needsUpdate = true;

    const map = shadow.map?.depthTexture;
    const casts = frame.renderer.shadowMap.enabled && sun.castShadow && sun.visible &&
      Boolean(map?.compareFunction);
    this.shadowProjection.multiplyMatrices(shadow.camera.matrixWorldInverse, frame.shift)
      .premultiply(shadow.camera.projectionMatrix);
    frame.set({
      uShadows: casts ? map : this.noShadows,
      uShadowProjection: casts ? this.shadowProjection : OUTSIDE,
      uShadowTexel: texel,
    });
  }

  dispose() {
    if (this.fogged?.fog === this.fog) {
      this.fogged.fog = null;
    }
    [this.sky.geometry, this.sky.material, this.sun, this.noShadows]
      .forEach((each) => each.dispose());
  }
}
