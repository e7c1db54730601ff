// The look of the weather that the rules name: the sky's gloom, rain and lightning.

import {
  BufferAttribute, BufferGeometry, LineSegments, MathUtils, ShaderMaterial, Vector3,
} from 'three';

const GLOOM = new Map([['calm', 0], ['breeze', 0.1], ['gale', 0.6], ['storm', 1]]);
const DROPS = 5000;
const BOX = 44; // metres across the rain that travels with the camera
const FLASHES_PER_SECOND = 0.1;

function makeRain() {
  const ends = new Float32Array(8 * DROPS);
  for (let i = 0; i < DROPS; i++) {
    const at = [Math.random(), Math.random(), Math.random()].map((part) => BOX * part);
    ends.set([...at, 0, ...at, 1], 8 * i);
  }
  const rain = new LineSegments(
    new BufferGeometry().setAttribute('aEnd', new BufferAttribute(ends, 4)),
    new ShaderMaterial({
      uniforms: {uFallen: {value: new Vector3()}, uVelocity: {value: new Vector3()}},
      vertexShader: `
        attribute vec4 aEnd;
        uniform vec3 uFallen;
        uniform vec3 uVelocity;
        varying float vAlpha;
        void main() {
          vec3 near = mod(aEnd.xyz + uFallen - cameraPosition, ${BOX}.0) - ${BOX / 2}.0;
          vAlpha = 0.34 * aEnd.w;
          gl_Position = projectionMatrix * viewMatrix *
              vec4(cameraPosition + near + 0.045 * aEnd.w * uVelocity, 1.0);
        }`,
      fragmentShader: `
        varying float vAlpha;
        void main() { gl_FragColor = vec4(0.78, 0.85, 0.9, vAlpha); }`,
      transparent: true,
      depthWrite: false,
    }));
  rain.frustumCulled = false;
  return rain;
}

export class Weather {
  /**
   * @param {import('../stage.js').Stage} stage
   * @param {import('./sound.js').Sound} sound
   */
  constructor({game, scene, view}, sound) {
    this.game = game;
    this.view = view;
    this.sound = sound;
    this.rain = makeRain();
    scene.add(this.rain);
    this.flash = 0;
    this.stormLook = structuredClone(view.storm);
  }

  gloom() {
    const {values, renderTick} = this.game.client;
    const [from, to] =
      [values.weather_from, values.weather].map((name) => GLOOM.get(`${name}`) ?? 0);
    return MathUtils.lerp(from, to, MathUtils.smoothstep(
      renderTick, Number(values.weather_since ?? 0), Number(values.weather_settled ?? 0)));
  }

  /** @param {number} gloom */
  lighten(gloom) {
    const {step} = this.game.clock;
    this.flash *= Math.exp(-7 * step);
    if (gloom > 0.9 && Math.random() < FLASHES_PER_SECOND * Math.min(step, 0.05)) {
      this.flash = Number(!matchMedia('(prefers-reduced-motion)').matches);
      this.sound.play('thunder');
    }
    for (const name of /** @type {const} */ (['skylight', 'zenith', 'horizon'])) {
      this.view.storm[name] = this.stormLook[name].map((part) => part + 0.7 * this.flash);
    }
  }

  update() {
    const {rain, game: {wind, clock}} = this;
    const gloom = this.view.gloom = this.gloom();
    this.lighten(gloom);
    this.sound.blow(gloom);

    const drops = Math.floor(DROPS * MathUtils.smoothstep(gloom, 0.45, 1));
    const {uFallen: {value: fallen}, uVelocity: {value: velocity}} = rain.material.uniforms;
    fallen.addScaledVector(velocity.set(0.6 * wind[0], -18, 0.6 * wind[2]), clock.step);
    fallen.set(fallen.x % BOX, fallen.y % BOX, fallen.z % BOX);
    rain.geometry.setDrawRange(0, 2 * drops);
    rain.visible = drops > 0;
  }
}
