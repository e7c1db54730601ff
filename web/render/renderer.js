// Draws one moment: shadows, then bodies, ground and sky, then the water over them, then overlays.

import {unit} from '../math.js';
import {NOISE_REPEAT} from '../sea/noise.js';
import {PATCH_CELLS, choosePatches, detailFor} from '../sea/quadtree.js';
import {TILE_APRON, TILE_CELLS, TILE_SIDE} from '../sea/texels.js';
import {gloomOf, weatherUniforms} from '../sea/weather.js';
import {pageFile} from '../server.js';
import {Bodies} from './bodies.js';
import {FoamMap} from './foam.js';
import {Program, makeVertexArray} from './gl.js';
import {makeNoise} from './noise.js';
import {Overlay} from './overlay.js';
import {Pace} from './pace.js';
import {PatchGrid} from './patches.js';
import {Seas} from './seas.js';
import {Picture, ShadowMap} from './targets.js';
import {Tiles} from './tiles.js';

/** @typedef {import('./gl.js').GL} GL */
/** @typedef {import('./gl.js').Uniforms} Uniforms */
/** @typedef {import('../playback.js').Moment} Moment */
/** @typedef {import('../camera.js').View} View */
/** @typedef {{tile: import('./tile.js').Tile, uniforms: Uniforms}} Piece */

const SUN_BEARING = 1.9; // from the first view's heading, so that it lights the land from the side
const MAX_PIXELS = 3e6;

/** @param {GL} gl */
export async function loadPrograms(gl) {
  const names = ['common', 'patch', 'sky', 'ground', 'body', 'line', 'foam', 'water', 'develop'];
  const [seaway, common, patch, sky, ground, body, line, foam, water, develop] = await Promise.all(
    ['shaders/seaway.glsl', ...names.map((name) => `glsl/${name}.glsl`)].map(pageFile));
  const sizes = Object.entries({PATCH_CELLS, TILE_APRON, TILE_SIDE})
    .map(([name, value]) => `#define ${name} ${value}.0\n`).join('');
  const build = (/** @type {string[]} */ ...parts) =>
    new Program(gl, common + develop + parts.join('\n'));
  return {
    sky: build(sky),
    ground: build(sizes, patch, ground),
    body: build(body),
    shadow: build('#define SHADOW', body),
    line: build(line),
    foam: build(foam),
    water: build(sizes, patch, seaway, water),
  };
}

export class Renderer {
  /**
   * @param {GL} gl
   * @param {Awaited<ReturnType<typeof loadPrograms>>} programs
   * @param {import('../packets.js').World} world
   * @param {import('../models.js').Models} models
   */
  constructor(gl, programs, world, models) {
    this.gl = gl;
    this.canvas = /** @type {HTMLCanvasElement} */ (gl.canvas);
    this.programs = programs;
    this.world = world;
    const bearing = world.heading + SUN_BEARING;
    this.sun = unit([Math.cos(bearing), 0.65, Math.sin(bearing)]);
    this.noise = makeNoise(gl);
    this.shadows = new ShadowMap(gl, window.innerHeight < 500 ? 512 : 2048);
    this.picture = new Picture(gl, 1, 1);
    this.noVertices = makeVertexArray(gl);
    this.grid = new PatchGrid(gl);
    this.tiles = new Tiles(gl, models.server, world.tickRate);
    this.seas = new Seas(gl);
    this.bodies = new Bodies(gl, models);
    this.foam = new FoamMap(gl, programs.foam, world.tickRate);
    this.pace = new Pace(gl);
    this.overlay = new Overlay(gl, programs.line);
    /** @type {number[]} the waters in sight, nearest first */
    this.waters = [];
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
  }

  /** @type {(x: number, z: number) => number} */
  floorAt(x, z) {
    return this.tiles.best(x, z)?.topAt(x, z) ?? -Infinity;
  }

  /**
   * Chooses the patches in sight and asks for their tiles.
   * @type {(moment: Moment, view: View) => {pieces: Piece[], uniforms: Uniforms}}
   */
  survey({frame, tick}, view) {
    const {tiles} = this;
    const [originX, , originZ] = view.origin;
    const swell = 2 + 1.5 * frame.waveBound;
    const detail = detailFor(this.canvas.clientHeight * Math.min(window.devicePixelRatio, 1));
    const under = this.floorAt(view.eye[0] + originX, view.eye[2] + originZ);
    const floor = Math.min(Math.max(under, view.target[1]), view.eye[1]);
    tiles.begin(tick);
    const patches = choosePatches(view, detail, view.eye[1] - floor, (x, z, size) => {
      const [low, high] = tiles.best(x, z, size)?.range || [-1e4, 1e4];
      return [low - swell - size / 16, high + swell + size / 16];
    });
    const pieces = patches.flatMap(({x, z, size, coarser}) => {
      const tile = tiles.want(x, z, size * TILE_CELLS / PATCH_CELLS);
      return !tile ? [] : [{tile, uniforms: {
        uPatch: [x - originX, z - originZ, size / PATCH_CELLS],
        uCoarser: coarser,
        uTile: [tile.square.x - originX, tile.square.z - originZ, tile.spacing],
      }}];
    });
    this.waters = [...new Set(pieces.flatMap(({tile}) => tile.layers.map(({water}) => water)))];
    return {pieces, uniforms: {uFloor: floor, uCoarsest: 2 / (detail * PATCH_CELLS)}};
  }

  /**
   * Matches the picture to the canvas, and gives its pixels for each of the page's.
   * @param {number} scale
   */
  fit(scale) {
    const {gl, canvas} = this;
    const sides = [canvas.clientWidth, canvas.clientHeight];
    const ratio =
      scale * Math.min(window.devicePixelRatio, Math.sqrt(MAX_PIXELS / (sides[0] * sides[1])));
    const [width, height] = sides.map((side) => Math.ceil(side * ratio) || 1);
    if (this.picture.width !== width || this.picture.height !== height) {
      Object.assign(canvas, {width, height});
      this.picture.destroy();
      this.picture = new Picture(gl, width, height);
    }
    return ratio;
  }

  /** @type {(moment: Moment, view: View) => Uniforms} */
  sceneUniforms({frame, tick}, view) {
    return {
      uPixels: [this.picture.width, this.picture.height],
      uProjection: view.projection,
      uAxes: view.axes,
      uEye: view.eye,
      uRange: view.range,
      uNoise: this.noise,
      uNoiseShift: [view.origin[0] % NOISE_REPEAT, view.origin[2] % NOISE_REPEAT],
      uSeconds: tick / this.world.tickRate % NOISE_REPEAT,
      uSun: this.sun,
      ...weatherUniforms(gloomOf(frame)),
      uWind: [frame.wind[0], frame.wind[2]],
      uWaveBound: frame.waveBound,
      uSeaLevel: this.world.seaLevel,
    };
  }

  /** @type {(view: View) => Uniforms} */
  drawShadows(view) {
    const {projection, texel} = this.shadows.begin(view, this.sun);
    this.programs.shadow.use({uProjection: projection});
    this.bodies.draw();
    return {uShadows: this.shadows.texture, uShadowProjection: projection, uShadowTexel: texel};
  }

  /** @type {(pieces: Piece[], scene: Uniforms) => void} */
  drawSolids(pieces, scene) {
    const {gl, programs} = this;
    programs.body.use(scene);
    this.bodies.draw();
    programs.ground.use(scene);
    for (const {tile, uniforms} of pieces.filter((piece) => piece.tile.ground)) {
      programs.ground.use({...uniforms, uGround: tile.ground});
      this.grid.draw();
    }
    programs.sky.use(scene);
    gl.bindVertexArray(this.noVertices);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  /** @type {(pieces: Piece[], scene: Uniforms) => void} */
  drawWater(pieces, scene) {
    const {water: program} = this.programs;
    this.picture.snapshot();
    program.use({...scene, uBehind: this.picture.color, uBehindDepth: this.picture.depth});
    for (const {tile, uniforms} of pieces) {
      for (const {water, base, shape, look} of tile.layers) {
        const uBase = this.seas.bind(water) ? 0 : base;
        program.use({...uniforms, uShape: shape, uLook: look, uBase});
        this.grid.draw();
      }
    }
  }

  /**
   * @param {Moment} moment
   * @param {View} view
   * @param {{selected: number, layers: number, scale: number}} choices
   */
  draw(moment, view, {selected, layers, scale}) {
    const uPixelRatio = this.fit(scale);
    const {pieces, uniforms} = this.survey(moment, view);
    this.bodies.place(moment, selected);
    this.seas.fill(moment);
    const scene = {
      ...uniforms,
      ...this.sceneUniforms(moment, view),
      ...this.drawShadows(view),
      ...this.foam.draw(moment, view),
    };
    this.picture.begin();
    this.drawSolids(pieces, scene);
    this.drawWater(pieces, scene);
    this.overlay.draw(moment, layers, {...scene, uPixelRatio, uSolidDepth: this.picture.depth});
    this.picture.present();
    this.pace.started();
  }
}
