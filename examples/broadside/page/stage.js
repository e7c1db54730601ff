// The renderer and the scene, drawn as finely as this device has time for.

import {ACESFilmicToneMapping, PerspectiveCamera, Scene, WebGLRenderer} from 'three';
import {SeawayView} from 'seaway-client/three';
import {propModels} from './models/props.js';
import {Sailor} from './models/sailor.js';
import {Ship} from './models/ship.js';
import {plantTrees} from './models/trees.js';

const TROPICS = {sunlight: [2.5, 2, 1.4], zenith: [0.02, 0.17, 0.66], horizon: [0.5, 0.88, 1.3]};
const SQUALL = {
  sunlight: [0.55, 0.55, 0.5],
  skylight: [0.26, 0.35, 0.43],
  zenith: [0.03, 0.05, 0.08],
  horizon: [0.14, 0.22, 0.27],
  visibility: 700,
};

const MAX_PIXELS = 3e6;
const SLOW_SECONDS = 1 / 27; // for a frame
const PATIENCE_SECONDS = 3;

/** @type {{quality: import('seaway-client/three').Quality, scale: number}[]} finest first */
const LEVELS = [
  {quality: 'high', scale: 1},
  {quality: 'high', scale: 0.75},
  {quality: 'low', scale: 0.75},
  {quality: 'low', scale: 0.5},
];

/** `?quality=high` or `low` holds it there. */
const PINNED = new Map([['high', 0], ['low', 3]])
  .get(new URLSearchParams(location.search).get('quality') ?? '');

/** @param {HTMLCanvasElement} canvas */
export function makeRenderer(canvas) {
  const renderer = new WebGLRenderer({canvas, antialias: PINNED !== 3});
  renderer.toneMapping = ACESFilmicToneMapping;
  renderer.toneMappingExposure = 0.85;
  renderer.shadowMap.enabled = PINNED !== 3;
  return renderer;
}

export class Stage {
  /**
   * @param {WebGLRenderer} renderer
   * @param {import('./game.js').Game} game
   */
  constructor(renderer, game) {
    this.renderer = renderer;
    this.game = game;
    this.scene = new Scene();
    this.camera = new PerspectiveCamera(50, 1, 0.5, 20000);
    this.view = new SeawayView(game.client, renderer, this.scene, {models: {
      ...propModels(game.client),
      ship: (_, model) => new Ship(game, model),
      sailor: () => new Sailor(game),
    }});
    this.view.ropeRadius = 0.06;
    this.view.sunDirection.set(-0.85, 0.55, 0.25);
    Object.assign(this.view.fair, TROPICS);
    Object.assign(this.view.storm, SQUALL);
    this.trees = plantTrees(game.client);
    this.scene.add(this.trees);
    this.level = PINNED ?? 0;
    this.slowFor = 0;
    this.size = '';
  }

  /** Draws more coarsely once frames have been slow for a while. */
  keepPace() {
    const {step} = this.game.clock;
    const slow = step > SLOW_SECONDS && !this.view.loading;
    this.slowFor = Math.max(this.slowFor + (slow ? step : -step), 0);
    if (this.slowFor > PATIENCE_SECONDS && PINNED === undefined) {
      this.level = Math.min(this.level + 1, LEVELS.length - 1);
      this.slowFor = 0;
    }
  }

  fit() {
    const {renderer, camera} = this;
    const {clientWidth: width, clientHeight: height} = renderer.domElement;
    const {quality, scale} = LEVELS[this.level];
    const ratio = scale * Math.min(devicePixelRatio, 2, Math.sqrt(MAX_PIXELS / (width * height)));
    this.view.quality = quality;
    this.trees.visible = this.level < LEVELS.length - 1;
    if (this.size !== `${width} ${height} ${ratio}` && width * height > 0) {
      this.size = `${width} ${height} ${ratio}`;
      renderer.setDrawingBufferSize(width, height, ratio);
      camera.aspect = width / height;
      camera.fov = camera.aspect < 1 ? 68 : 48;
      camera.updateProjectionMatrix();
    }
  }

  draw() {
    this.keepPace();
    this.fit();
    this.view.update(this.camera);
    this.renderer.render(this.scene, this.camera);
    this.renderer.domElement.ariaBusy = String(this.view.loading);
  }
}
